package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/speed"
	"github.com/pith/pith/kernels"
)

var speedCommand = cli.Command{
	Name:     "speed",
	Summary:  "Time matrix products, training, prediction and maps",
	Example:  "bench speed -only gemm,train",
	Everyday: []string{"only", "workloads"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		var only []string
		threads := 1
		workloads := flags.String("workloads", "", "read the jobs from a JSON `FILE` (default: the built-in jobs)")
		cli.Strings(flags, &only, "only", "time only these `kinds`: "+strings.Join(speed.Kinds(), ","))
		cli.Threads(flags, &threads)
		asJSON := cli.JSON(flags)
		return func(c *cli.Call) error {
			jobs, err := selectJobs(c, *workloads, slices.DeleteFunc(only, func(kind string) bool { return kind == "" }))
			if err != nil {
				return err
			}
			if *asJSON {
				return printTimesAsJSON(c, jobs, threads)
			}
			printTimes(c, jobs, threads)
			return nil
		}
	},
}

func selectJobs(c *cli.Call, path string, only []string) ([]speed.Job, error) {
	for _, kind := range only {
		if !slices.Contains(speed.Kinds(), kind) {
			return nil, cli.Usagef("%q is not a kind of job", kind)
		}
	}
	jobs, err := speed.Parse(speed.Workloads)
	if path != "" {
		err = c.Read(path, func(r io.Reader) error {
			data, err := io.ReadAll(r)
			if err == nil {
				jobs, err = speed.Parse(data)
			}
			return err
		})
	}
	return slices.DeleteFunc(jobs, func(j speed.Job) bool { return len(only) > 0 && !slices.Contains(only, j.Kind) }), err
}

func printTimesAsJSON(c *cli.Call, jobs []speed.Job, threads int) error {
	for _, job := range jobs {
		err := c.PrintJSON(struct {
			Kind    string  `json:"kind"`
			Name    string  `json:"name"`
			Peer    string  `json:"peer"`
			Seconds float64 `json:"seconds"`
		}{job.Kind, job.Name, "pith", speed.Time(kernels.NewEngine(threads), job).Seconds})
		if err != nil {
			return err
		}
	}
	return nil
}

func printTimes(c *cli.Call, jobs []speed.Job, threads int) {
	threads = kernels.NewEngine(threads).Threads()
	peak := speed.Peak(kernels.Best()) * float64(threads)
	fmt.Fprintf(c.Stdout, "%s, %v kernels, threads: %d, FMA peak: %.1f GFLOP/s\n\n%-28s %14s %9s %8s\n",
		cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), kernels.Best(), threads, peak, "job", "microseconds", "GFLOP/s", "of peak")
	for _, job := range jobs {
		r := speed.Time(kernels.NewEngine(threads), job)
		fmt.Fprintf(c.Stdout, "%-28s %14.3f %9.1f %7.0f%%\n", cli.Printable(job.Kind+"/"+job.Name), r.Seconds*1e6, r.GFLOPS, 100*r.GFLOPS/peak)
	}
}
