// A thread adds up one weight's gradient over the shares.
void run(uint group, uint thread) {
  const int hiddenWeights = (FILTERS * CHANNELS + 1) * HIDDEN;
  const int weights = hiddenWeights + (HIDDEN + 1) * CHANNELS;
  const int weight = int(group) * THREADS + int(thread);
  if (weight >= weights) return;
  float sum = 0.0;
  for (int share = 0; share < SHARES; ++share) sum += shares[share * weights + weight];
  if (weight < hiddenWeights)
    ofHiddenLayer[weight] = sum;
  else
    ofOutputLayer[weight - hiddenWeights] = sum;
}
