
// A row has the numbers, and then each category in TEXT_SIZE bytes. An answer is a value, or a class and the probabilities.
void answer(const void *row, void *out) {
	const double *numbers = (const double *)row;
	const char *categories[M_CATEGORIES + 1];
	for (int i = 0; i < M_CATEGORIES; i++) categories[i] = (const char *)(numbers + M_NUMBERS) + i * TEXT_SIZE;
#ifdef M_CLASSES
	*(int32_t *)out = m_predict(numbers, categories, (float *)out + 1);
#else
	*(double *)out = m_predict(numbers, categories);
#endif
}
