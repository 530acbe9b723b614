typedef KILN_VALUE kiln_value;

// Answers one case. `values` is [steps][KILN_CHANNELS], oldest first and in the data's own units; a table's row is one
// step. A gap is NAN, and is filled as it was in training, so do not build with -ffast-math.
//   A classifier writes each class's probability, and returns the likeliest one's place in kiln_classes.
//   A regression writes its estimate, and returns 0.
//   A forecast writes the values that follow the last KILN_STEPS steps, and returns 0.
// It returns -1 if there are too few or too many steps, or if the values lie so far out that there is no answer.
// All calls share one static workspace, so make one at a time.
int kiln_predict(const kiln_value *values, int steps, kiln_value answers[KILN_ANSWERS]);

// The value that stands for a word in a channel of words. One that training never saw is a gap.
kiln_value kiln_word(int channel, const char *word);

#if KILN_CLASSIFIES
extern const char *const kiln_classes[KILN_ANSWERS];
#endif
