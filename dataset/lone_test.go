package dataset

import (
	"fmt"
	"testing"
)

func TestLoneCategoriesShareANotice(t *testing.T) {
	text := lines("roof,wall,door,y", 100, func(i int) string { return fmt.Sprintf("tile,brick,oak,%c", 'a'+i%2) }) + "tlie,brick,aok,a\n"
	wantNotice(t, mustRead(t, text, Options{}).Notices, `categories of "roof" with only one row: "tlie"; there are more in "door"`)
}
