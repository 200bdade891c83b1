package pith

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pith/pith/internal/fit"
)

// A BudgetError says that nothing fits a budget of flash, and what the least is that something would fit. Both are in bytes.
type BudgetError struct{ Budget, Least int }

func (e *BudgetError) Error() string { return (*fit.BudgetError)(e).Error() }

// publicError returns that of a fit in the types of this package.
func publicError(err error) error {
	var small *fit.BudgetError
	if errors.As(err, &small) {
		return (*BudgetError)(small)
	}
	return err
}

// checkBudget takes options that have their defaults.
func (o Options) checkBudget() error {
	switch {
	case o.Budget < 0:
		return fmt.Errorf("the budget is %d, but may not be negative", o.Budget)
	case o.Budget == 0:
		return nil
	case o.Compact:
		return errors.New("a budget prunes the model itself, so leave out compact")
	case o.Method == SOM:
		return errors.New("a budget is met by pruning sigmoid layers, and the method som has Gaussian ones")
	case o.Paper:
		return errors.New("a budget and paper are two different recipes: choose one")
	}
	return nil
}

// asBudgeted returns what a test is to judge: the model, or its integer form if it has a budget.
func (m *Model) asBudgeted() (answerer, error) {
	if m.training.Budget == 0 {
		return m, nil
	}
	return m.Integer()
}

// test evaluates the model as budgeted: on the files of a log if there are any, and otherwise on r.
func (m *Model) test(ctx context.Context, r io.Reader, paths []string) (e *Evaluation, err error) {
	by, err := m.asBudgeted()
	switch {
	case err != nil:
	case paths != nil:
		e, _, err = m.evaluateFiles(ctx, paths, by)
	default:
		e, _, err = m.evaluateCSV(ctx, r, by)
	}
	return e, err
}

// checkUpdatedCost refuses an updated model that has outgrown its budget.
func (m *Model) checkUpdatedCost() error {
	if m.training.Budget == 0 {
		return nil
	}
	integers, err := m.Integer()
	if err != nil {
		return err
	}
	if flash := integers.Cost().Flash; flash > m.training.Budget {
		return fmt.Errorf("the updated model would take %d bytes of flash, and its budget is %d: train a new one on all rows", flash, m.training.Budget)
	}
	return nil
}
