// A row is its numbers and then its categories. An answer is the result, and then any probabilities.
void answer(const void *row, void *out) {
	const int32_t *numbers = (const int32_t *)row;
	int32_t *results = (int32_t *)out;
#ifdef PROBABILITIES
	results[0] = m_predict(numbers, numbers + M_NUMBERS, (uint16_t *)(results + 1));
#else
	results[0] = m_predict(numbers, numbers + M_NUMBERS, 0);
#endif
}
