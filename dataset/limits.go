package dataset

// Limits on a table. Breaking one stops the reading, except that a text column
// with too many values is left out unless an option asks for it.
const (
	MaxColumns       = 100_000 // columns in a file
	MaxCategories    = 1 << 20 // distinct values in a text column
	MaxMapCategories = 1000    // the same in an unlabelled table, since a map has an input for each
	MaxClasses       = 1000    // classes in the label column
	MaxCellBytes     = 1 << 20 // length of a cell
	MaxRowBytes      = 8 << 20 // length of a row
)
