// A row is a command and a sample, and an answer is whether one is due, a checksum of the features, and the results.
// The test defines VALUE, the type of those, and DETAIL, that of a probability or a place.
enum { PUSH, FIRST, LAST };

static m_stream stream;
static int16_t levels[LONGEST * M_LEVELS];
static int32_t recorded;
typedef char the_stated_size_is_right[sizeof stream == M_STATE_BYTES ? 1 : -1];

#ifdef DETAIL
#define AND_DETAILS , details
#else
#define AND_DETAILS
#endif

void answer(const void *row, void *out) {
	const VALUE *command = (const VALUE *)row, *sample = command + 1;
	uint32_t *head = (uint32_t *)out;
	VALUE *results = (VALUE *)(head + 2);
	int last = (int)*command == LAST;
	if ((int)*command == FIRST) m_reset(&stream), recorded = 0;
	m_record(levels, recorded++, sample);
	head[0] = m_push(&stream, sample) || last, head[1] = 0;
	if (!head[0]) return;
#ifdef DETAIL
	DETAIL details[RESULTS];
#endif
	results[0] = last ? m_answer_recording(levels, recorded AND_DETAILS) : m_answer(&stream AND_DETAILS);
	if (recorded < 4) return;
#ifdef M_WIDTH
	results[1] = details->unit, results[2] = (VALUE)details->score;
#elif defined(DETAIL)
	for (int i = 0; i < M_CLASSES; i++) results[1 + i] = (VALUE)details[i];
#endif
	for (int i = 0; i < M_NUMBERS; i++)
		head[1] = 31 * head[1] + (uint32_t)m_feature(&m_features[i], last ? levels : stream.levels, last ? recorded : M_WINDOW);
}

#ifdef HOSTED
#include <stdio.h>

int main(void) {
	VALUE row[1 + M_CHANNELS], out[8 / sizeof(VALUE) + RESULTS] = {0};
	while (fread(row, sizeof row, 1, stdin)) answer(row, out), fwrite(out, sizeof out, 1, stdout);
}
#endif
