// Helpers for the GLSL column of engine/tensor/scalar_table.h. Vulkan leaves its built-in functions undefined
// outside their domains and loose near zero; these follow the C library.

#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000u)
#define INFINITY uintBitsToFloat(0x7f800000u)
#define PI 3.14159265358979

// By bits, because a compiler may assume that floats are ordinary numbers.
bool isNan(float x) { return (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u; }
bool isInfinite(float x) { return (floatBitsToUint(x) & 0x7fffffffu) == 0x7f800000u; }
bool hasSignBit(float x) { return floatBitsToInt(x) < 0; }

uint scramble(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

uint randomBits(uint key, uint step, uint index) {
  uint inner = scramble(step ^ scramble(key + 0x9e3779b9u));
  uint outer = scramble(key + scramble(step + 0x85ebca6bu));
  return scramble(scramble(index + inner) ^ outer);
}

int floorQuotient(int a, int b) {
  if (b == 0) return 0;
  uint size = uint(abs(a)), divisor = uint(abs(b));
  return (a < 0) == (b < 0) ? int(size / divisor) : -int((size + divisor - 1u) / divisor);
}

// For 0 < b <= a, both finite. Long division of the significands is exact whatever the quotient's size.
float exactRemainder(float a, float b) {
  int high, low;
  uint divisor = uint(frexp(b, low) * 16777216.0), rest = uint(frexp(a, high) * 16777216.0) % divisor;
  for (; high > low; high -= 8) rest = (rest << min(high - low, 8)) % divisor;
  return ldexp(float(rest) / 16777216.0, low);
}

float floorRemainder(float a, float b) {
  if (isNan(a) || isNan(b) || isInfinite(a) || abs(b) < 1.17549435e-38) return NOT_A_NUMBER;
  float rest = isInfinite(b) || abs(a) < abs(b) ? a : sign(a) * exactRemainder(abs(a), abs(b));
  return rest != 0.0 && (rest < 0.0) != (b < 0.0) ? rest + b : rest;
}

int saturateToInt(float x) { return isNan(x) ? 0 : x >= 2147483648.0 ? 0x7fffffff : int(max(x, -2147483648.0)); }

float exponential(float x) { return isNan(x) ? x : x > 88.73 ? INFINITY : x < -104.0 ? 0.0 : exp(x); }

float geluShare(float x) { return 1.0 / (1.0 + exponential(-x * (1.59576912 + 0.0713548163 * x * x))); }

float geluSlope(float x) {
  float share = geluShare(x);
  return share + share * (1.0 - share) * x * (1.59576912 + 3.0 * 0.0713548163 * x * x);
}

float expm1(float x) {
  float series = x + x * x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x / 5040)))));
  return !isNan(x) && abs(x) < 0.35 ? series : exponential(x) - 1.0;
}

float hyperbolicTangent(float x) {
  float t = x * x;
  float small = x + x * t * (-1.0 / 3 + t * (2.0 / 15 + t * (-17.0 / 315 + t * (62.0 / 2835))));
  float large = 1.0 - 2.0 / (exp(min(2.0 * abs(x), 40.0)) + 1.0);
  return isNan(x) || t < 0.09 ? small : x < 0.0 ? -large : large;
}

// ln(1 + x) for small x, as 2 artanh(x / (2 + x)).
float logNearOne(float x) {
  float s = x / (2.0 + x), t = s * s;
  return 2.0 * s + s * t * (2.0 / 3 + t * (2.0 / 5 + t * (2.0 / 7 + t * (2.0 / 9))));
}

float logarithm(float x) {
  if (isNan(x) || x < 0.0) return NOT_A_NUMBER;
  return x == 0.0 ? -INFINITY : isInfinite(x) ? x : abs(x - 1.0) < 0.3 ? logNearOne(x - 1.0) : log(x);
}

float log1p(float x) { return !isNan(x) && abs(x) < 0.3 ? logNearOne(x) : logarithm(1.0 + x); }

float power(float a, float b) {
  if (!isNan(b) && b == 0.0 || !isNan(a) && (a == 1.0 || a == -1.0 && isInfinite(b))) return 1.0;
  if (isNan(a) || isNan(b) || a < 0.0 && !isInfinite(a) && b != floor(b)) return NOT_A_NUMBER;
  float size = b == 1.0 ? abs(a) : b == 2.0 ? a * a : exponential(b * logarithm(abs(a)));
  return hasSignBit(a) && !isInfinite(b) && fract(0.5 * b) == 0.5 ? -size : size;
}

// sin(x + quarters * π/2)
float sine(float x, int quarters) {
  if (isNan(x) || isInfinite(x)) return NOT_A_NUMBER;
  float n = roundEven(x * (2.0 / PI));
  // π/2 in parts whose products with n are exact up to |x| of about 12,000.
  precise float r = ((x - n * 1.5703125) - n * 4.837512969970703125e-4) - n * 7.54978995489188216e-8;
  r = clamp(r, -1.0, 1.0);
  float t = r * r;
  int quadrant = (int(mod(n, 4.0)) + quarters) & 3;
  float value = (quadrant & 1) == 0 ? r + r * t * (-1.0 / 6 + t * (1.0 / 120 + t * (-1.0 / 5040 + t / 362880)))
                                    : 1.0 + t * (-1.0 / 2 + t * (1.0 / 24 + t * (-1.0 / 720 + t / 40320)));
  return quadrant >= 2 ? -value : value;
}

float angle(float y, float x) {
  if (isNan(y) || isNan(x)) return NOT_A_NUMBER;
  float low = min(abs(x), abs(y)), high = max(abs(x), abs(y));
  float ratio = isInfinite(low) ? 1.0 : high == 0.0 || isInfinite(high) ? 0.0 : low / high;
  // Halving the angle twice brings it within reach of a short series.
  ratio /= 1.0 + sqrt(1.0 + ratio * ratio);
  ratio /= 1.0 + sqrt(1.0 + ratio * ratio);
  float t = ratio * ratio;
  float result = 4.0 * ratio * (1.0 + t * (-1.0 / 3 + t * (1.0 / 5 + t * (-1.0 / 7 + t / 9))));
  if (abs(y) > abs(x)) result = PI / 2 - result;
  if (hasSignBit(x)) result = PI - result;
  return hasSignBit(y) ? -result : result;
}
