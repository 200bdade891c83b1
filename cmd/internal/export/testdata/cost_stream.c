// Calls all of a stream's functions, or only the two that a program needs. DETAILS are the last arguments of an answer.
void answer(const void *row, void *out) {
	static m_stream stream;
	const int32_t *sample = (const int32_t *)row + 1;
#ifdef EVERYTHING
	if (sample[-1] == 1) m_reset(&stream);
	if (sample[-1] == 3) m_record(stream.levels, sample[0], sample);
	if (sample[-1] == 4) m_answer_recording(stream.levels, sample[0] DETAILS);
#endif
	if (m_push(&stream, sample)) *(int32_t *)out = m_answer(&stream DETAILS);
}
