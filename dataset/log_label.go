package dataset

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// addLabels gives a log the labels of its files, as classes or as numbers.
func (log *Log) addLabels(files []*logFile, o Options) error {
	source := log.findLabels(files, o)
	if source == "" {
		return nil
	}
	var d dictionary
	var values []float64 // of its words, or NaN
	for _, f := range files {
		d.extend(f.label)
		for _, word := range d.words[len(values):] {
			value, ok := f.mark.parse(word)
			if !ok {
				value = math.NaN()
			}
			values = append(values, value)
		}
	}
	word := slices.IndexFunc(values, math.IsNaN)
	measured := o.Task == Regress || o.Task == "" && word < 0 && !slices.Contains(o.Categories, log.Label) && labelMeasures(values, d.codes)
	var what string
	switch {
	case len(values) == 0 && o.Unlabelled, measured && o.Unlabelled: // a map names its units by classes only
		log.Notices, log.Label = append(log.Notices, fmt.Sprintf("the label is %s, but is left out, since it has no classes", source)), ""
		return nil
	case len(values) < 2 && !o.Unlabelled:
		return fmt.Errorf("the label is %s, with only %s; add samples of another, or name the column to predict with %s",
			source, plural(len(values), "value"), o.spell("Label", ""))
	case measured && word >= 0:
		return fmt.Errorf("the label is %s, such as %s, but %s needs numbers", source, quote(d.words[word]), o.spell("Task", string(Regress)))
	case measured:
		log.Targets = make([]float64, len(d.codes))
		for row, code := range d.codes {
			if log.Targets[row] = math.NaN(); code >= 0 {
				log.Targets[row] = values[code]
			}
		}
		what = fmt.Sprintf("a number from %g to %g", slices.Min(values), slices.Max(values))
		if o.Task == "" {
			what += fmt.Sprintf("; for classes, use %s, or name another column with %s", o.spell("Task", string(Classify)), o.spell("Label", ""))
		}
	case len(values) > MaxClasses:
		return fmt.Errorf("%s has more than %d classes; name the column of classes with %s", source, MaxClasses, o.spell("Label", ""))
	default:
		log.setLabel(log.Label, &d)
		what = fmt.Sprintf("with %s: %s", plural(len(log.Classes), "class"), list(log.Classes))
		if word < 0 && len(values) > 2 && o.Task == "" && !o.Unlabelled {
			what += "; if they are measurements, use " + o.spell("Task", string(Regress))
		}
	}
	log.Notices = slices.Insert(log.Notices, 0, fmt.Sprintf("the label is %s, %s", source, what))
	return nil
}

// findLabels names the label if it is a column, and labels by its name each of several files that has none. It says where the labels are from, if there are any.
func (log *Log) findLabels(files []*logFile, o Options) (source string) {
	first := files[0].label
	differs := func(f *logFile) bool { return !slices.Equal(f.label.Categories, first.Categories) }
	if len(files) > 1 && o.Label == "" && len(first.Categories) == 1 && !slices.ContainsFunc(files, differs) {
		log.Notices = append(log.Notices, leftOut(first.Name, "it is the same in all files"))
		for _, f := range files {
			f.label = Column{}
		}
	}
	if log.Label = files[0].label.Name; log.Label != "" {
		source = quote(log.Label)
	}
	if len(files) == 1 {
		return source
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.path)
	}
	names := fileLabels(paths, o.Unlabelled)
	if log.Label == "" && o.Unlabelled && slices.Min(names) == slices.Max(names) {
		return ""
	}
	for i, f := range files {
		if f.label.Name == "" {
			f.label, f.mark = Column{Categories: names[i : i+1], Codes: make([]int32, f.Rows())}, point
		}
	}
	return cmp.Or(source, "the name of each file")
}

// labelMeasures reports whether the distinct numbers of a label are more likely that than classes.
// The samples of a run repeat one label, so a run counts as a row of a table does.
func labelMeasures(values []float64, codes []int32) bool {
	const rowsPerRun = 8 // fewer are too short for a class
	runs, n := len(slices.Compact(slices.Clone(codes))), len(values)
	switch {
	case n <= 2:
		return false
	case rowsPerRun*runs > len(codes):
		return true
	case count(values, isWhole) < n:
		return n > manyFractions || rowsPerFraction*n > runs
	}
	hasGaps := slices.Max(values)-slices.Min(values) >= float64(2*n)
	return n > MaxClasses || n > manyIntegers && hasGaps
}

// FileLabel returns the label that a file's path gives: the name without its extensions and the number of its take,
// as in wave.csv, wave_01.csv and wave.2.csv.gz, or the folder of a mere number, as in wave/1.csv. A whole name
// or a folder that is one of the known classes will do too, and so will a name that is a number if there are no classes.
func FileLabel(path string, classes []string) string {
	names, known := namesIn(path), NewVocabulary(classes)
	usual, folder, whole := names[0], names[1], names[2]
	for _, name := range []string{whole, usual, folder} {
		if class := known.Find(name); class >= 0 {
			return classes[class]
		}
	}
	if classes == nil && isNumber(whole) {
		return whole
	}
	return usual
}

// fileLabels labels files as [FileLabel] does, or else by their folders, or else by their whole names: whichever first tells some apart.
func fileLabels(paths []string, oneWillDo bool) (labels []string) {
	for way := range len(namesIn("")) {
		labels = labels[:0]
		for _, path := range paths {
			labels = append(labels, namesIn(path)[way])
		}
		if oneWillDo || slices.Min(labels) != slices.Max(labels) {
			break
		}
	}
	return labels
}

// namesIn returns the usual label of a path, its folder, and its name without extensions.
func namesIn(path string) [3]string {
	const dateDigits, punctuation = 8, "_-.:() "
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	folder, stem := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), ".gz")
	if extension := filepath.Ext(stem); extension != stem && !hasDigit(extension) {
		stem = strings.TrimSuffix(stem, extension)
	}
	name := strings.TrimRight(strings.TrimRight(strings.TrimRight(stem, ")"), decimalDigits), punctuation)
	if word := strings.TrimRight(stem, decimalDigits+punctuation); count([]rune(stem[len(word):]), unicode.IsDigit) >= dateDigits {
		name = word
	}
	if name == "" || isNumber(stem) {
		name = folder
	}
	return [...]string{name, folder, stem}
}
