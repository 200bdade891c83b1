// Package dataset reads tables and the logs of sensors, and splits their rows.
//
// [Read] takes delimited UTF-8 text as people have it, works out its
// separator, decimal mark, header and column types, and returns a [Table].
// What it decided is listed in the table's notices. What it cannot decide is
// an error of one line, with the place, the value and the remedy. Remedies
// name the fields of [Options].
//
// The label gives each row a class, in [Table.Labels], or a number to predict,
// in [Table.Targets]. Its values decide which, unless a [Task] does.
//
// A table's [Schema] is all that a model keeps of its training file. With it,
// a [Scanner] streams the rows of later files in the same terms, one by one or in
// blocks on several threads, and a [Vocabulary] says which category or class a text is.
//
// A [Splitter] finds the rows that are related, and holds them out together.
// [Split] merely divides rows so that each part keeps the proportions of the
// classes.
package dataset
