// Names the gesture that an accelerometer feels on an Arduino Uno, and prints it to the serial port twice a second.
//
// gestures.h is the integer export of a model. docs/sensors.md gives the commands that write it.

#include <avr/sleep.h>

#include "gestures.h"

const unsigned long period = 20;     // milliseconds, as in the logs of training
const unsigned long duration = 8000; // of the demonstration

gestures_stream stream;

// Stands in for an accelerometer that is waved and then shaken. Like the logs, it gives thousandths of g.
void readSensor(int32_t *sample, unsigned long now) {
	const int wave[] = {700, 300, 100}, shake[] = {600, 400, 200}, rest[] = {0, 0, 1000};
	bool waving = now < duration / 2;
	float swing = sin(TWO_PI * (waving ? 1.6 : 3.5) * now / 1000);
	for (int axis = 0; axis < GESTURES_CHANNELS; axis++) sample[axis] = rest[axis] + (waving ? wave : shake)[axis] * swing + random(-85, 86);
}

void printGesture(unsigned long now) {
	uint16_t probabilities[GESTURES_CLASSES]; // out of 65535
	int best = gestures_answer(&stream, probabilities);

	Serial.print(now);
	Serial.print(" ms ");
	Serial.print(gestures_class_name(best));
	Serial.print(' ');
	Serial.print(100UL * probabilities[best] / 65535);
	Serial.println('%');
}

// Sleeps until the next reset.
void stop() {
	Serial.flush();
	noInterrupts();
	sleep_mode();
}

void setup() { Serial.begin(9600); }

void loop() {
	static unsigned long next;
	if ((long)(millis() - next) < 0) return;

	int32_t sample[GESTURES_CHANNELS];
	readSensor(sample, next);
	if (gestures_push(&stream, sample)) printGesture(next);
	if ((next += period) == duration) stop();
}
