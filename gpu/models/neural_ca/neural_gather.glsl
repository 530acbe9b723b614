// The gradient of a quad of the state before a step: what passed through the cell itself, and what its neighbours
// perceived of it. That is 0 if the cell did not survive the step before. Steps take turns at two halves of each buffer.
vec4 gathered(int step, int cell, int quad) {
  const int item = cell * QUADS + quad;
  const bool survived = (marks[step * CELLS + cell] & SURVIVED) != 0;
  if (step == steps[0]) return survived ? ofEnd[item] : vec4(0.0);
  vec4 sum = gradients[(step + 1) % 2 * CELLS * QUADS + item];
  for (int which = 0; which < 9; ++which) {
    const int reader = neighbourOf(cell, 8 - which);
    const int place = max(reader, 0);
    const bool counts = reader >= 0 && didUpdate(marks[step * CELLS + place], marks[(step + 1) * CELLS + place]);
    const int first = (step % 2 * CELLS + place) * INPUT_QUADS + quad;
    vec4 sent;
    if (FILTERS == 9)
      sent = ofSeen[first + which * QUADS];
    else if (which == 4)
      sent = ofSeen[first];
    else
      sent = sobelAcross(which) * ofSeen[first + QUADS] + sobelDown(which) * ofSeen[first + 2 * QUADS];
    sum += counts ? sent : vec4(0.0);
  }
  return survived ? sum : vec4(0.0);
}

void storeGathered(int step, int item) {
  if (item >= CELLS * QUADS) return;
  const int cell = item / QUADS;
  const bool survived = (marks[step * CELLS + cell] & SURVIVED) != 0;
  const vec4 value = survived ? gathered(step, cell, item % QUADS) : vec4(0.0);
  if (step == 0)
    ofStart[item] = value;
  else
    gradients[step % 2 * CELLS * QUADS + item] = value;
}
