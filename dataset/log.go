package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A Log is a table whose rows are the samples of some sensors, in order of time. Its columns, the channels, are
// all numeric. A sample that has no label is kept, with the label -1 or the target NaN.
// A label that the names of files gave has no name.
type Log struct {
	Table
	Recordings []Recording // in order; together they have all rows
	RecordedBy string      // the column that names them, if one does
}

// A Recording is the rows of a log from Start up to End, which were sampled without a break.
type Recording struct {
	Name       string // for messages
	Start, End int
}

// LogOptions say what the files of a log cannot.
type LogOptions struct {
	Options
	Recording string // the column that names each row's recording; by default each file is one
}

// ReadLog reads a log as [Read] reads a table. It leaves out text, timestamps and counters, and says so in the notices.
func ReadLog(r io.Reader, o LogOptions) (*Log, error) {
	f, err := readLogFile(r, o, true)
	if err != nil {
		return nil, err
	}
	return joinLog([]*logFile{f}, o)
}

// ReadLogFiles is like [ReadLog] for one or more files, which have the channels of the first in any order. Of several,
// one is labelled by its name (see [FileLabel]) unless its last column is text, or a column is called label or class.
func ReadLogFiles(paths []string, o LogOptions) (*Log, error) {
	if len(paths) == 0 {
		return nil, errors.New("there is no file to read")
	}
	files := make([]*logFile, len(paths))
	for i, path := range paths {
		err := WithFile(path, func(r io.Reader) (err error) {
			files[i], err = readLogFile(r, o, len(paths) == 1)
			return err
		})
		if err != nil {
			return nil, err
		}
		files[i].path = path
	}
	log, err := joinLog(files, o)
	if err != nil && len(paths) == 1 {
		err = fmt.Errorf("%s: %w", paths[0], err)
	}
	return log, err
}

// joinLog makes one log of some files.
func joinLog(files []*logFile, o LogOptions) (*Log, error) {
	first := files[0]
	log := &Log{Table: Table{Layout: first.Layout, TimedBy: first.TimedBy, GroupedBy: first.group.Name}, RecordedBy: first.recording.Name}
	var groups dictionary
	for _, f := range files {
		if err := log.add(f, len(files) > 1); err != nil {
			return nil, err
		}
		groups.extend(f.group)
	}
	if log.GroupedBy != "" {
		log.Groups = groups.codes
	}
	log.keepChannels(o.Options)
	if len(log.Columns) == 0 {
		return nil, errors.New("no column of numbers is left to be a channel")
	}
	var names []string
	for _, c := range log.Columns {
		names = append(names, c.Name)
	}
	log.Notices = slices.Insert(log.Notices, 0, fmt.Sprintf("%s: %s", plural(len(names), "channel"), list(names)))
	return log, log.addLabels(files, o.Options)
}

// add appends all of a file but its labels and groups.
func (log *Log) add(f *logFile, several bool) error {
	start, prefix := log.Rows(), ""
	if several {
		prefix = f.path + ": "
	}
	recordings, err := f.recordings(several)
	if err == nil {
		err = log.addColumns(f)
	}
	if err != nil {
		return fmt.Errorf("%s%w", prefix, err)
	}
	for _, r := range recordings {
		log.Recordings = append(log.Recordings, Recording{r.Name, start + r.Start, start + r.End})
	}
	log.Times = append(log.Times, f.Times...)
	for _, notice := range f.Notices {
		if !slices.Contains(log.Notices, notice) {
			log.Notices = append(log.Notices, notice)
		}
	}
	return nil
}

func (log *Log) addColumns(f *logFile) error {
	if log.Recordings == nil {
		log.Columns = slices.Clone(f.Columns)
		return nil
	}
	names := make([]string, len(f.Columns))
	for j, c := range f.Columns {
		names[j] = c.Name
	}
	index := indexColumns(names)
	for j := range log.Columns {
		c := &log.Columns[j]
		found := index.find(c.Name)
		if len(found) != 1 {
			return fmt.Errorf("it has no numbers in a column %s, as the first file has; to do without it, list it in %s",
				quote(c.Name), f.options.spell("Ignore", ""))
		}
		c.Numbers = append(c.Numbers, f.Columns[found[0]].Numbers...)
	}
	if len(f.Columns) > len(log.Columns) {
		f.Notices = append(f.Notices, "columns that the first file lacks are left out")
	}
	return nil
}

// extend appends the rows of a text column.
func (d *dictionary) extend(c Column) {
	recode := make([]int32, len(c.Categories))
	for i, word := range c.Categories {
		recode[i] = d.code(word)
	}
	for _, code := range c.Codes {
		if code >= 0 {
			code = recode[code]
		}
		d.codes = append(d.codes, code)
	}
}

// Validate checks a log that was built or changed by hand.
func (log *Log) Validate() error {
	if log == nil {
		return errNoRows
	}
	t := log.Table
	if t.Targets != nil { // which may have gaps
		t.Targets = nil
		if len(log.Targets) != t.Rows() || t.Labels != nil || slices.ContainsFunc(log.Targets, isInf) {
			return errors.New("each sample must have a finite target, or NaN for none, and then no label")
		}
	}
	var err error
	end := 0
	for _, r := range log.Recordings {
		if r.Start != end || r.End <= r.Start {
			end = math.MinInt
			break
		}
		end = r.End
	}
	if end != t.Rows() {
		err = errors.New("the recordings must follow each other, and together have all rows")
	} else if slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Codes != nil }) {
		err = errors.New("a channel must hold numbers")
	}
	return cmp.Or(t.ValidateUnlabelled(), err)
}
