// Each of these reads from the standard input, and writes what an integer export makes of that.
#include <stdio.h>
#include <string.h>

#define READ(array, count) (fread(array, sizeof *(array), count, stdin) == (size_t)(count))
#define WRITE(array, count) fwrite(array, sizeof *(array), count, stdout)

// Answers each row, and then the same without its categories.
#define PREDICT(m, M, rows) \
	for (int i = 0; i < 2 * rows; i++) { \
		static int32_t row[M##_NUMBERS + M##_CATEGORIES], result[1]; \
		uint16_t probabilities[M##_CLASSES + 1]; \
		if (i % 2 == 0 && !READ(row, M##_NUMBERS + M##_CATEGORIES)) return 1; \
		*result = m##_predict(row, i % 2 ? NULL : row + M##_NUMBERS, probabilities); \
		WRITE(result, 1); \
		WRITE(probabilities, M##_CLASSES); \
	}

#define QUANTIZE(m, M, rows) \
	for (int i = 0; i < rows; i++) { \
		double raw[M##_NUMBERS + 1]; \
		int32_t numbers[M##_NUMBERS + 1]; \
		if (!READ(raw, M##_NUMBERS)) return 1; \
		m##_quantize(raw, numbers); \
		WRITE(numbers, M##_NUMBERS); \
	}

#define NAME_CLASSES(m, M) \
	for (int i = 0; i < M##_CLASSES; i++) WRITE(m##_class_name(i), strlen(m##_class_name(i)) + 1);

#define FIND_CATEGORY(m, column, bytes) \
	{ \
		static char text[bytes + 1]; \
		int32_t code[1]; \
		if (!READ(text, bytes)) return 1; \
		*code = m##_category(column, text); \
		WRITE(code, 1); \
	}
