// Logger writes the logs that docs/sensors.md uses into a folder, by default the current one.
// They are synthetic: sine waves and noise from a fixed seed, in the form of an accelerometer's log at 50 Hz.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

const rate = 50 // samples a second

// A motion swings to and fro along an axis.
type motion struct {
	name  string
	hertz float64
	axis  [3]float64 // in g
	knock float64    // in g, along z, once in each swing
}

var (
	wave    = motion{"wave", 1.6, [3]float64{0.7, 0.3, 0.1}, 0}
	shake   = motion{"shake", 3.5, [3]float64{0.6, 0.4, 0.2}, 0}
	healthy = motion{"normal", 9, [3]float64{0.2, 0.15, 0.05}, 0}
	worn    = motion{"anomaly", 9, healthy.axis, 0.4}
)

// A file has some motions, one after another.
type file struct {
	name    string
	seconds int // of each
	motions []motion
}

var files = []file{
	{"wave.csv", 60, []motion{wave}},
	{"shake.csv", 60, []motion{shake}},
	{"later.csv", 10, []motion{wave, shake, wave, shake}},
	{"fan.csv", 600, []motion{healthy}},
	{"fan_later.csv", 100, []motion{healthy, worn}},
}

func main() {
	folder := "."
	if len(os.Args) > 1 {
		folder = os.Args[1]
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(folder, f.name), f.content(rng), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// content has a label only if there are several motions.
func (f file) content(rng *rand.Rand) []byte {
	const noise, memory = 0.05, 0.99
	out, labelled := bytes.NewBufferString("millis,x,y,z"), len(f.motions) > 1
	if labelled {
		out.WriteString(",label")
	}
	var phase, pace, vigour float64 // the last two wander around 0
	for i := range len(f.motions) * f.seconds * rate {
		m := f.motions[i/(f.seconds*rate)]
		pace, vigour = memory*pace+0.02*rng.NormFloat64(), memory*vigour+0.03*rng.NormFloat64()
		phase += m.hertz * math.Exp(pace) / rate
		swing := math.Exp(vigour) * math.Sin(2*math.Pi*phase)
		rest := [3]float64{0, 0, 1}
		if phase >= 1 {
			phase, rest[2] = phase-1, 1+m.knock
		}
		fmt.Fprintf(out, "\n%d", i*1000/rate+rng.IntN(3))
		for axis, reach := range m.axis {
			fmt.Fprintf(out, ",%.3f", rest[axis]+reach*swing+noise*rng.NormFloat64())
		}
		if labelled {
			out.WriteString("," + m.name)
		}
	}
	return append(out.Bytes(), '\n')
}
