package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestHandler(t *testing.T) {
	model, err := pith.FitCSV(t.Context(), "../../testdata/iris.csv", pith.Options{Hidden: []int{8}})
	if err != nil {
		t.Fatal(err)
	}
	const three = `{"sepal_length": 5.1, "sepal_width": 3.5, "petal_length": 1.4`
	for name, c := range map[string]struct {
		body   string
		status int
		want   string
	}{
		"ordinary":    {three + `, "petal_width": 0.2, "id": [7]}`, http.StatusOK, `{"prediction":"setosa","probability":`},
		"null":        {three + `, "petal_width": null}`, http.StatusOK, `"warnings":[{"column":"Petal.Width","reason":"missing"}]`},
		"far":         {three + `, "petal_width": 20}`, http.StatusOK, `"warnings":[{"column":"Petal.Width","reason":"far"}]`},
		"absent":      {three + `}`, http.StatusUnprocessableEntity, `"Petal.Width"`},
		"word":        {three + `, "petal_width": "wide"}`, http.StatusUnprocessableEntity, `"wide" is not a number`},
		"no object":   {`[5.1, 3.5, 1.4, 0.2]`, http.StatusBadRequest, "JSON object"},
		"a long body": {three + strings.Repeat(" ", maxBodyBytes) + `}`, http.StatusRequestEntityTooLarge, "too large"},
	} {
		w := httptest.NewRecorder()
		newHandler(model).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/predict", strings.NewReader(c.body)))
		if got := w.Body.String(); w.Code != c.status || !strings.Contains(got, c.want) || name == "ordinary" && strings.Contains(got, "warnings") {
			t.Errorf("%s: got %d %s, want %d with %s", name, w.Code, got, c.status, c.want)
		}
	}
}
