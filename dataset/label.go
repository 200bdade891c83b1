package dataset

import (
	"fmt"
	"math"
	"slices"
)

// readClasses gives the table the classes of a label that was read as text,
// unless they prove to be measurements. The error is for classes that will not do.
func (l *loader) readClasses(t *Table) error {
	b := &l.columns[l.label]
	if !b.categorical {
		return nil
	}
	b.text.padTo(b.rows)
	t.setLabel(b.name, &b.text)
	if len(t.Classes) == 1 && !l.options.Unlabelled {
		return fmt.Errorf("the label column %s has only one class, %s; add rows of another, or name the column of classes with %s%s",
			quote(t.Label), quote(t.Classes[0]), l.options.spell("Label", ""), l.keepWordLabels())
	}
	if b.kept {
		return nil
	}
	err := t.checkClasses(l.options)
	if err != nil && b.tryNumbers() {
		t.Classes, t.Labels = nil, nil
		return l.checkWords(l.active)
	}
	return err
}

// tryNumbers is for a label whose values cannot be classes. If it is undecided
// and they are mostly numbers, it reads the rows so far again as such.
func (b *builder) tryNumbers() bool {
	isUndecided := b.undecided
	if b.undecided = false; !isUndecided || !mostly(b.text.words, isNumber) {
		return false
	}
	text, lines := b.text, b.wordLines
	b.categorical, b.text, b.wordLines = false, dictionary{}, nil
	b.rows, b.words, b.overflow = 0, 0, tally{}
	for _, code := range text.codes {
		b.add(text.words[code], lines[code])
	}
	return true
}

// rejectTarget names the first word in a label of numbers.
func (l *loader) rejectTarget() error {
	return l.columns[l.label].reject(0, l.waysToClasses())
}

func (l *loader) waysToClasses() string {
	return fmt.Sprintf("for classes, use %s, or name another column with %s", l.options.spell("Task", string(Classify)), l.options.spell("Label", ""))
}

// finishLabel completes a table that has all its other columns, and says what the label is.
func (l *loader) finishLabel(t *Table) error {
	b := &l.columns[l.label]
	var what string
	if b.categorical {
		what = fmt.Sprintf("with %s: %s", plural(len(t.Classes), "class"), list(t.Classes))
		l.noteOddClasses(t, b)
	} else {
		if err := l.addTargets(t, b); err != nil {
			return err
		}
		what = fmt.Sprintf("a number from %g to %g", slices.Min(t.Targets), slices.Max(t.Targets))
	}
	l.notices = slices.Insert(l.notices, 0, fmt.Sprintf("the label is %s (number %d of %d), %s", quote(t.Label), l.label+1, l.width, what))
	if n := l.unlabelled.count; n > 0 {
		fate := "left out"
		if l.options.Unlabelled {
			fate = "kept"
		}
		l.notef("%s %s with no label, the first on line %d%s", fate, plural(n, "row"), l.unlabelled.line, l.keepWordLabels())
	}
	return nil
}

func (l *loader) noteOddClasses(t *Table, b *builder) {
	if !b.kept && count(t.Classes, isNumber) > manyIntegers {
		remedy := "name another column with " + l.options.spell("Label", "")
		if !l.options.Unlabelled {
			remedy = "use " + l.options.spell("Task", string(Regress)) + ", or " + remedy
		}
		l.notef("each number in %s is a class of its own; if they are measurements, %s", quote(t.Label), remedy)
	}
	if lone := t.loneClasses(); lone != nil {
		l.notef("classes with only one row: %s", list(lone))
	}
	l.noteSpellings(b)
}

// addTargets gives the table a label of numbers.
func (l *loader) addTargets(t *Table, b *builder) error {
	spell := l.options.spell
	t.Label, t.Targets = b.name, b.numbers
	if b.nones.count > 0 {
		l.dropUntargeted(t, b.nones)
		if err := l.checkRows(); err != nil {
			return err
		}
	}
	if isConstant(t.Targets) {
		return fmt.Errorf("the label column %s is %g in every row; add rows with other values, or name the column to predict with %s",
			quote(t.Label), t.Targets[0], spell("Label", ""))
	}
	if l.options.Task == Regress {
		return nil
	}
	if !b.kept && isIdentifier(l.telltaleName(l.label), t.Targets) {
		return fmt.Errorf("the label column %s looks like a row number or an identifier; name the column to predict with %s, or predict this one with %s",
			quote(t.Label), spell("Label", ""), spell("Task", string(Regress)))
	}
	l.notef("%s looks like a measurement, so the task is regression; %s", quote(t.Label), l.waysToClasses())
	return nil
}

// dropUntargeted leaves out the rows whose label, such as None, was loaded
// because it could have been a class.
func (l *loader) dropUntargeted(t *Table, nones tally) {
	l.rows -= nones.count
	if l.unlabelled.count == 0 || nones.line < l.unlabelled.line {
		l.unlabelled.line = nones.line
	}
	l.unlabelled.count += nones.count
	rows := make([]int, 0, l.rows)
	for row, target := range t.Targets {
		if !math.IsNaN(target) {
			rows = append(rows, row)
		}
	}
	*t = *t.Pick(rows)
}

func isConstant(values []float64) bool { return countDistinct(values, 2) < 2 }

// keepWordLabels returns the end of a message on rows whose label, such as NA, may be a class.
func (l *loader) keepWordLabels() string {
	if l.wordLabels.count == 0 || !l.columns[l.label].categorical {
		return ""
	}
	return "; " + l.keepWord(l.wordLabels, "class")
}

// labelByLastColumn takes a last column of text, with no gaps, as the label of a table that needs none.
func (l *loader) labelByLastColumn(t *Table) {
	last, b := len(t.Columns)-1, &l.columns[len(l.columns)-1]
	if c := t.Columns[last]; last > 0 && c.Name == b.name && c.Codes != nil && b.missing == 0 && !b.kept {
		t.Columns, t.Label, t.Classes, l.label = t.Columns[:last], c.Name, c.Categories, len(l.columns)-1
		for _, code := range c.Codes {
			t.Labels = append(t.Labels, int(code))
		}
		l.notef("the label is %s, the last column; to train on it instead, list it in %s", quote(t.Label), l.options.spell("Keep", ""))
	}
}
