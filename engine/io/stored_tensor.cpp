#include "engine/io/stored_tensor.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "engine/base/error.h"

namespace kiln {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
double readAs(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

double readHalf(const char* bytes) {
  const auto bits = static_cast<int>(readAs<uint16_t>(bytes));
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double special = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  const double size = exponent == 31  ? special
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 == 0 ? size : -size;
}

double readBrainFloat(const char* bytes) {
  return std::bit_cast<float>(static_cast<uint32_t>(readAs<uint16_t>(bytes)) << 16);
}

struct Format {
  int bytes;
  double (*read)(const char*);
};

const Format* findFormat(const std::string& dtype) {
  static const std::map<std::string, Format> formats{
      {"BOOL", {1, readAs<uint8_t>}}, {"U8", {1, readAs<uint8_t>}},   {"I8", {1, readAs<int8_t>}},
      {"U16", {2, readAs<uint16_t>}}, {"I16", {2, readAs<int16_t>}},  {"U32", {4, readAs<uint32_t>}},
      {"I32", {4, readAs<int32_t>}},  {"U64", {8, readAs<uint64_t>}}, {"I64", {8, readAs<int64_t>}},
      {"F16", {2, readHalf}},         {"BF16", {2, readBrainFloat}},  {"F32", {4, readAs<float>}},
      {"F64", {8, readAs<double>}}};
  const auto found = formats.find(dtype);
  return found == formats.end() ? nullptr : &found->second;
}

}  // namespace

StoredTensor StoredTensor::of(const Array& array) {
  return {array.type().dtype == DType::F32 ? "F32" : "I32", array.shape(),
          std::string(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size())};
}

StoredTensor StoredTensor::ofBytes(const Array& array) {
  StoredTensor stored{"U8", array.shape(), std::string(array.size(), '\0')};
  for (int64_t i = 0; i < array.size(); ++i) stored.bytes[i] = static_cast<char>(static_cast<uint8_t>(array.at(i)));
  return stored;
}

int StoredTensor::elementBytes(const std::string& dtype) {
  const Format* format = findFormat(dtype);
  return format ? format->bytes : 0;
}

std::vector<double> StoredTensor::toDoubles() const {
  const Format* format = findFormat(dtype);
  if (!format) throw Error("has the unsupported type " + dtype);
  std::vector<double> values(elementCount(shape));
  for (size_t i = 0; i < values.size(); ++i) values[i] = format->read(&bytes[i * format->bytes]);
  return values;
}

Array StoredTensor::to(DType wanted) const {
  const Format* format = findFormat(dtype);
  if (!format) throw Error("has the unsupported type " + dtype);
  Array array({wanted, shape});
  if (dtype == (wanted == DType::F32 ? "F32" : "I32")) {
    std::ranges::copy(std::as_bytes(std::span(bytes)).first(array.bytes().size()), array.bytes().begin());
    return array;
  }
  const int64_t count = array.size();
  for (int64_t i = 0; i < count; ++i) {
    const double value = format->read(&bytes[i * format->bytes]);
    if (wanted == DType::F32)
      array.floats()[i] = static_cast<float>(value);
    else if (std::abs(value) <= std::numeric_limits<int32_t>::max() && value == std::floor(value))
      array.ints()[i] = static_cast<int32_t>(value);
    else
      throw Error("holds a value that is not a 32-bit integer");
  }
  return array;
}

}  // namespace kiln
