package series

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pith/pith/dataset"
)

// table returns the labels, groups and times of some examples.
func (c *cutter) table(spans []span) *dataset.Table {
	log := c.log
	t := &dataset.Table{Label: log.Label, Classes: log.Classes, GroupedBy: log.GroupedBy, TimedBy: log.TimedBy}
	stated := int32(0)
	if log.Groups != nil {
		stated, c.heldOut = slices.Max(log.Groups)+1, fmt.Sprintf("examples with the same %q together", log.GroupedBy)
	}
	if log.Times != nil {
		c.heldOut = fmt.Sprintf("the latest by %q, %s", log.TimedBy, c.heldOut)
	}
	for _, s := range spans {
		if s.group += stated; log.Groups != nil && log.Groups[s.start] >= 0 {
			s.group = log.Groups[s.start]
		}
		t.Groups = append(t.Groups, s.group)
		if log.Labels != nil {
			t.Labels = append(t.Labels, s.class)
		}
		if log.Targets != nil {
			t.Targets = append(t.Targets, meanOfKnown(log.Targets[s.start:s.end]))
		}
		if log.Times != nil {
			t.Times = append(t.Times, meanOfKnown(log.Times[s.start:s.end]))
		}
	}
	return t
}

// dropAbsentClasses takes from a table the classes that no example has.
func (c *cutter) dropAbsentClasses(t *dataset.Table) error {
	present := make([]bool, len(t.Classes))
	for _, label := range t.Labels {
		if label >= 0 {
			present[label] = true
		}
	}
	recode, absent := make([]int, len(t.Classes)), ""
	t.Classes = nil
	for class, name := range c.log.Classes {
		if recode[class] = len(t.Classes); present[class] {
			t.Classes = append(t.Classes, name)
		} else {
			absent = fmt.Sprintf("the class %.60q never lasts for %d samples", name, max(c.Window, MinSamples))
			c.notef("%s, so it is left out", absent)
		}
	}
	if absent != "" && len(t.Classes) < 2 && !c.Table.Unlabelled {
		return errors.New(absent + ", and a classifier needs two classes")
	}
	for i, label := range t.Labels {
		if label >= 0 {
			t.Labels[i] = recode[label]
		}
	}
	return nil
}

// sensor describes the log that some examples are from.
func (c *cutter) sensor(examples []Example) Sensor {
	s := Sensor{Columns: c.log.Schema(), Recording: c.log.RecordedBy, Window: c.Window, Hop: c.Hop, Whole: c.Window == 0}
	for j := range c.log.Columns {
		s.Columns.Fields[j].Extent = c.log.Columns[j].Extent()
	}
	if s.Whole {
		s.Window = UsualLength(examples)
		s.Hop = s.Window / 2
	}
	return s
}
