package pith

import "fmt"

// A BudgetError says that nothing fits a budget of flash, and what the least is that something would fit. Both are in bytes.
type BudgetError struct{ Budget, Least int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("no model fits a budget of %d bytes: the least that would is %d", e.Budget, e.Least)
}
