// Serve answers HTTP requests with a model's predictions.
//
//	go run ./examples/serve examples/embed/iris.pith
//	curl localhost:8080/predict -d '{"sepal_length": 5.1, "sepal_width": 3.5, "petal_length": 1.4, "petal_width": null}'
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/pith/pith"
)

const maxBodyBytes = 1 << 20

func main() {
	address := flag.String("address", "localhost:8080", "where to listen")
	flag.Parse()
	if log.SetFlags(0); flag.NArg() != 1 {
		log.Fatal("usage: serve [-address HOST:PORT] MODEL")
	}
	model, err := pith.Load(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *address, Handler: newHandler(model), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

type answer struct {
	Prediction  any            `json:"prediction"` // a class or a number
	Probability float32        `json:"probability,omitempty"`
	Warnings    []pith.Warning `json:"warnings,omitempty"`
}

// newHandler shares one model among all requests.
func newHandler(model *pith.Model) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /predict", func(w http.ResponseWriter, r *http.Request) {
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		decoder.UseNumber() // a long code keeps all its digits
		var fields map[string]any
		if err := decoder.Decode(&fields); errors.As(err, new(*http.MaxBytesError)) {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "the body must be a JSON object: "+err.Error(), http.StatusBadRequest)
			return
		}
		p, err := model.PredictFields(fields, nil)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		a := answer{p.Class, p.Probability, model.Describe(p.Warnings)}
		if model.Numeric() {
			a.Prediction = p.Value
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(a); err != nil {
			log.Print(err)
		}
	})
	return mux
}
