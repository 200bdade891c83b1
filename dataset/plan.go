package dataset

import (
	"fmt"
	"math"
)

// plan names the columns and applies the options to them.
func (l *loader) plan() error {
	l.names = columnNames(l.header, l.width)
	if i, j, found := duplicate(l.names); found {
		return fmt.Errorf("line %d: columns %d and %d are both named %s; rename one", l.skip, i+1, j+1, quote(l.names[i]))
	}
	if l.mark = decimalMarks[l.options.Decimal]; l.mark == unknownMark {
		l.mark = l.sample.findMark(unknownMark, l.separator)
	}
	l.columns = make([]builder, l.width)
	l.eachColumn(l.width, len(l.sample), func(j int) {
		l.columns[j] = newBuilder(l.names[j], j, l.sample.column(j), l.mark, &l.options)
		l.columns[j].mayDrop, l.columns[j].spelling.complete = l.canReread && !l.inFull[j], l.inFull[j]
	})

	group := -1
	for _, option := range []struct {
		field   string
		columns []string
		apply   func(j int)
	}{
		{"Label", listed(l.options.Label), func(j int) { l.label = j }},
		{"Group", listed(l.options.Group), func(j int) { group = j }},
		{"Time", listed(l.options.Time), func(j int) { l.time = j }},
		{"Ignore", l.options.Ignore, func(j int) { l.columns[j].ignored = true }},
		{"Categories", l.options.Categories, func(j int) { l.columns[j].categorical = true }},
		{"Keep", l.options.Keep, func(j int) { l.columns[j].kept = true }},
	} {
		positions, err := resolve(l.options.spell(option.field, ""), option.columns, l.names)
		if err != nil {
			return err
		}
		for _, j := range positions {
			option.apply(j)
		}
	}
	if l.amend != nil {
		if err := l.amend(); err != nil {
			return err
		}
	}
	if err := l.planLabel(group); err != nil {
		return err
	}
	if l.time >= 0 && l.columns[l.time].categorical {
		return fmt.Errorf("column %s is both in %s and in %s; times must be dates, times of day or numbers",
			quote(l.names[l.time]), l.options.spell("Time", ""), l.options.spell("Categories", ""))
	}
	if group >= 0 {
		l.groups = &builder{name: l.names[group], position: group, options: &l.options, categorical: true, limit: math.MaxInt32}
		l.active = append(l.active, l.groups)
	}
	for j := range l.columns {
		if b := &l.columns[j]; j == l.time || !b.ignored && !l.onlyGroups(b) {
			l.active = append(l.active, b)
		}
	}
	return nil
}

// listed returns the column that an option names, if it names one.
func listed(column string) []string {
	if column == "" {
		return nil
	}
	return []string{column}
}

func (l *loader) planLabel(group int) error {
	if l.label < 0 && l.options.Unlabelled {
		return nil
	}
	if l.width == 1 {
		return fmt.Errorf("the table has only the column %s; separate columns with commas, semicolons, tabs, pipes or spaces", quote(l.names[0]))
	}
	if l.label < 0 {
		l.label = l.width - 1
	}
	label := &l.columns[l.label]
	for _, other := range []struct {
		field string
		clash bool
	}{{"Ignore", label.ignored}, {"Group", l.label == group}, {"Time", l.label == l.time}} {
		if other.clash {
			return fmt.Errorf("column %s is both the label and in %s; name another label with %s",
				quote(label.name), l.options.spell(other.field, ""), l.options.spell("Label", ""))
		}
	}
	label.kind, label.limit = numberKind, MaxClasses
	switch task := l.options.Task; {
	case l.options.Unlabelled:
	case task == Regress && label.categorical:
		return fmt.Errorf("the label column %s is in %s, but %s needs numbers; drop one of the two",
			quote(label.name), l.options.spell("Categories", ""), l.options.spell("Task", string(Regress)))
	case task == Regress:
		return nil
	case task == Classify:
		label.kept = true
	default:
		label.undecided = !label.categorical
	}
	label.kept = label.kept || label.categorical
	label.categorical = true
	return nil
}
