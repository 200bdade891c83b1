package arith

import "testing"

func TestRoundingUpFindsTheLeastMultiple(t *testing.T) {
	for n := range 50 {
		for unit := 1; unit < 20; unit++ {
			if up := RoundUp(n, unit); up != CeilDiv(n, unit)*unit || up < n || up-unit >= n {
				t.Errorf("%d in units of %d is %d of them, or %d", n, unit, CeilDiv(n, unit), up)
			}
		}
	}
}
