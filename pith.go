// Package pith trains small neural networks by information maximization, to predict
// a class or a number, and self-organizing maps, in pure Go and Go assembly.
//
// [FitCSV], [FitRows], [FitValues] and [Fit] return a [Model], and [FitMap] returns a [Map].
// Both include the encoding of the table's columns, can be saved and loaded,
// never change, and are safe for concurrent use. The zero value of all options
// is the recommended default. The same data, options and seed give the same
// model on one kind of processor, whatever the number of threads.
//
// [FitSeries] and [FitSeriesMap] do the same for the logs of sensors, and a [Stream] then takes one sample at a time.
//
// The packages below this one serve those who need more control:
// dataset reads tables, series cuts logs, encode turns columns into inputs, infomax has the methods
// of pretraining, net has the networks, som has the maps, and kernels has the arithmetic.
package pith
