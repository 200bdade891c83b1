// Names irises from four measurements on an Arduino Uno, and prints the answers to the serial port.
//
// iris.h is the integer export of a model. To write it again, from the root of the repository:
//
//	go run ./cmd/pith export examples/embed/iris.pith -format c-int -name iris > examples/arduino/iris.h

#include <avr/sleep.h>

#include "iris.h"

// These stand in for sensors. They are in centimetres, and NAN is missing.
const double flowers[][IRIS_NUMBERS] = {
	{5.1, 3.5, 1.4, 0.2},
	{6.0, 2.7, 5.1, 1.6},
	{5.7, 2.8, 4.1, 1.3},
	{7.2, NAN, 6.1, 2.5},
};

void printSpecies(const double *centimetres) {
	// Only this conversion uses floating point. A model of whole numbers,
	// such as those from analogRead, takes them as they are.
	int32_t numbers[IRIS_NUMBERS];
	iris_quantize(centimetres, numbers);

	uint16_t probabilities[IRIS_CLASSES]; // out of 65535
	int best = iris_predict(numbers, NULL, probabilities);

	Serial.print(iris_class_name(best));
	Serial.print(' ');
	Serial.print(100UL * probabilities[best] / 65535);
	Serial.println('%');
}

void setup() {
	Serial.begin(9600);
	for (const double *flower : flowers) printSpecies(flower);
	Serial.flush();
}

// Sleeps until the next reset.
void loop() {
	noInterrupts();
	sleep_mode();
}
