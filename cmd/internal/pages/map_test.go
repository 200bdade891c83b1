package pages

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

func TestMapShowsColumnsAsTheTableHasThem(t *testing.T) {
	text := "town,joined,size,kind\n"
	for i := range 120 {
		text += fmt.Sprintf("town %c,%d-03-05,%d,%s\n", 'a'+i/2%6, 2010+10*(i%2), 5+100*(i%2), []string{"old", "new"}[i%2])
	}
	table, err := dataset.Read(strings.NewReader(text), dataset.Options{Unlabelled: true})
	if err != nil {
		t.Fatal(err)
	}
	m, err := pith.FitMap(context.Background(), table, pith.MapOptions{Clusters: 2})
	if err != nil {
		t.Fatal(err)
	}
	if all := planes(m); len(all) != 3 || all[2].Name != "town" || len(all[2].Categories) != 6 {
		t.Errorf("the planes are %+v", all)
	}
	var out strings.Builder
	PrintTables(&out, Segments(m))
	for _, want := range []string{"60 of 120 rows (50%)", "joined is high 2020-03-05 2010-03-05", "size is low 5 105", "kind: 100% new"} {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}
