package series

import (
	"strings"
)

// The sizes of what is held out together, from the most honest to the least.
const (
	byRecording = iota
	byRun
	byStretch
)

var groupNames = [...]string{"whole recordings", "whole runs of one label", "long stretches"}

// group gives each run the number of the group that it is held out with: its recording, if the classes of that are well
// spread over recordings, and failing that the run alone. A class that is mostly one run could then not be learned,
// so its runs are cut into stretches. No window will span two of the pieces, so no sample is in two groups.
func (c *cutter) group(runs []span) (pieces []span) {
	inRecordings := c.concentrated(runs, func(i int) int { return runs[i].recording })
	inRuns := c.concentrated(runs, func(i int) int { return i })
	divided := map[int]bool{} // by recording
	for _, run := range runs {
		divided[run.recording] = divided[run.recording] || inRecordings[run.class]
	}
	var used [len(groupNames)]bool
	next := int32(len(c.log.Recordings))
	for _, run := range runs {
		size, count := byRun, 1
		if !divided[run.recording] {
			run.group, used[byRecording] = int32(run.recording), true
			pieces = append(pieces, run)
			continue
		}
		if inRuns[run.class] && c.log.Groups == nil {
			size, count = byStretch, stretches(run.length(), c.Window)
		}
		for i := range count {
			piece := run
			piece.start, piece.end, piece.group = run.start+share(run.length(), i, count), run.start+share(run.length(), i+1, count), next
			pieces, next, used[size] = append(pieces, piece), next+1, true
		}
	}
	var names []string
	for size, name := range groupNames {
		if used[size] {
			names = append(names, name)
		}
	}
	c.heldOut = strings.Join(names, " and ")
	return pieces
}

// share returns part i of n of a length, rounded down.
func share(length, i, n int) int { return int(int64(length) * int64(i) / int64(n)) }

// concentrated returns the classes of which too much lies in one part, given the part of each run. A
// number or a map must cover a range of conditions, so the rest can stand in only for a smaller part.
func (c *cutter) concentrated(runs []span, partOf func(run int) int) map[int]bool {
	most := 0.75
	if c.log.Labels == nil || c.Table.Unlabelled {
		most = 0.3
	}
	totals, parts, classes := map[int]int{}, map[[2]int]int{}, map[int]bool{}
	for i, run := range runs {
		totals[run.class] += run.length()
		parts[[2]int{run.class, partOf(i)}] += run.length()
	}
	for key, samples := range parts {
		if class := key[0]; float64(samples) > most*float64(totals[class]) {
			classes[class] = true
		}
	}
	return classes
}

// stretches returns how many to cut a run into. Each cut costs the windows that would span it.
func stretches(length, window int) int {
	const fewest, most, windowsInEach = 3, 10, 4
	return min(max(length/(windowsInEach*window), fewest), most, length/window)
}
