// Analyze prints the geometry of a Turing machine.
//
//	go run ./examples/analyze [flags] [machine file]
//
// Without a file it analyses the built-in detectA0.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x/sltgeo/newton"
	"github.com/x/sltgeo/report"
	"github.com/x/sltgeo/syndrome"
	"github.com/x/sltgeo/tm"
	"github.com/x/sltgeo/utm"
)

// A command is a parsed command line.
type command struct {
	files                               []string
	steps, minLen, maxLen, order        int
	letters, problem, format, face, out string
	direct, sweep                       bool
	given                               map[string]bool
}

func parse(args []string, onError flag.ErrorHandling) *command {
	c, f := &command{given: map[string]bool{}}, flag.NewFlagSet("analyze [flags] [machine file]", onError)
	f.IntVar(&c.steps, "steps", 2, "steps that the machine runs")
	f.StringVar(&c.letters, "letters", "", "letters of the inputs (default A and B if the machine has them, else all but the blank)")
	f.IntVar(&c.minLen, "minlen", 1, "length of the shortest input")
	f.IntVar(&c.maxLen, "maxlen", 2, "length of the longest input")
	f.StringVar(&c.problem, "problem", "", "JSON `file` with the inputs and steps")
	f.StringVar(&c.format, "format", "", "of the machine file: table, json, morphett, bbchallenge or dfa (default by its name and shape)")
	f.BoolVar(&c.direct, "direct", false, "use the direct relaxation instead of the staged UTM")
	f.StringVar(&c.face, "face", "", "the only noisy coordinates, such as w13,w23")
	f.IntVar(&c.order, "order", 2, "order of the Taylor series")
	f.BoolVar(&c.sweep, "sweep", false, "add λ at fewer steps (default for -out html)")
	f.StringVar(&c.out, "out", "text", "text, json, latex or html")
	for f.Parse(args); f.NArg() > 0; f.Parse(f.Args()[1:]) { // flags may follow the file
		c.files = append(c.files, f.Arg(0))
	}
	f.Visit(func(f *flag.Flag) { c.given[f.Name] = true })
	return c
}

var writers = map[string]func(*report.Report, io.Writer) error{
	"text": (*report.Report).WriteText, "json": (*report.Report).WriteJSON,
	"latex": (*report.Report).WriteLaTeX, "html": (*report.Report).WriteHTML,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, parse(os.Args[1:], flag.ExitOnError), os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "analyze:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, c *command, w io.Writer) (err error) {
	write := writers[c.out]
	if write == nil {
		return fmt.Errorf("-out is %q, but it must be text, json, latex or html", c.out)
	}
	if len(c.files) > 1 {
		return fmt.Errorf("there are %d machine files, %q; give one", len(c.files), c.files)
	}
	if len(c.files) == 0 && c.format != "" {
		return errors.New("-format describes a machine file, but none is given; -out chooses the report's format")
	}
	machine, tape, title := tm.DetectA0(), "", "detectA0"
	if len(c.files) == 1 {
		if machine, tape, err = tm.Load(c.files[0], tm.Format(c.format)); err != nil {
			return err
		}
		title = filepath.Base(c.files[0])
	}
	p, err := c.newProblem(machine, tape)
	if err != nil {
		return err
	}
	model, err := c.newModel(machine, p)
	if err != nil {
		return err
	}
	opts := []report.Option{report.Title("The geometry of " + title), report.Order(c.order)}
	if c.sweep || c.out == "html" && !c.given["sweep"] {
		option, err := c.overSteps(ctx, machine, model, p.Steps)
		if err != nil {
			return err
		}
		opts = append(opts, option)
	}
	r, err := report.New(ctx, model, opts...)
	if err != nil {
		return err
	}
	return write(r, w)
}

// newProblem takes the inputs from -problem, else from the flags that describe
// words, else from the tape that the machine's file gives.
func (c *command) newProblem(machine *tm.Machine, tape string) (p tm.Problem, err error) {
	words := c.given["letters"] || c.given["minlen"] || c.given["maxlen"]
	switch symbols := machine.Symbols(); {
	case c.problem != "" && words:
		return p, errors.New("-problem gives the inputs, so -letters, -minlen and -maxlen cannot")
	case c.problem != "":
		data, err := os.ReadFile(c.problem)
		if err != nil {
			return p, err
		}
		if err := json.Unmarshal(data, &p); err != nil {
			return p, fmt.Errorf("%s: %w", c.problem, err)
		}
		if c.given["steps"] {
			p.Steps = c.steps
		}
		return p, nil
	case tape != "" && !words:
		p.Inputs = tm.List(tm.Input{Word: tape})
	case slices.Contains(symbols, "A") && slices.Contains(symbols, "B"):
		p.Inputs = tm.Words(cmp.Or(c.letters, "A B"), c.minLen, c.maxLen)
	default:
		symbols = slices.Delete(symbols, machine.Blank(), machine.Blank()+1)
		p.Inputs = tm.Words(cmp.Or(c.letters, strings.Join(symbols, " ")), c.minLen, c.maxLen)
	}
	p.Steps = c.steps
	return p, nil
}

func (c *command) newModel(machine *tm.Machine, p tm.Problem) (*syndrome.Model, error) {
	relax := utm.Staged
	if c.direct {
		relax = utm.Direct
	}
	model, err := relax(machine, p)
	if err != nil || c.face == "" {
		return model, err
	}
	return model.Face(strings.Fields(strings.ReplaceAll(c.face, ",", " "))...)
}

// overSteps finds λ at up to 16 numbers of steps, wherever the machine gives
// the same outputs as in the model.
func (c *command) overSteps(ctx context.Context, machine *tm.Machine, model *syndrome.Model, last int) (report.Option, error) {
	var inputs []tm.Input
	for _, in := range model.Inputs() {
		inputs = append(inputs, tm.Input{Word: in.Name, Weight: in.Weight, Want: in.Want})
	}
	var steps []int
	var thresholds []newton.Threshold
	for t := last; t > 0; t -= (last + 15) / 16 {
		earlier, err := c.newModel(machine, tm.Problem{Steps: t, Inputs: tm.List(inputs...)})
		if errors.Is(err, syndrome.ErrNoSolution) {
			continue
		} else if err != nil {
			return nil, err
		}
		threshold, err := newton.LearningCoefficient(ctx, earlier)
		if err != nil {
			return nil, err
		}
		steps, thresholds = append(steps, t), append(thresholds, threshold)
	}
	return report.OverSteps(steps, thresholds), nil
}
