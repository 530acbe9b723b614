#include "engine/io/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/encoding.h"

namespace kiln {
namespace {

constexpr int64_t mostCells = int64_t{1} << 28;

/// Collects runs of live cells. The size that a header states is believed only where the cells fit in it.
class Reader {
 public:
  explicit Reader(std::string source) : source_(std::move(source)) {}

  void readRle(const std::vector<std::string_view>& lines) {
    int64_t count = 0;  // A count may be cut off from its letter by the end of a line.
    for (const std::string_view line : lines) {
      ++line_;
      if (line.starts_with('#')) continue;
      if (isHeader(line)) readHeader(line);
      for (const char letter : isHeader(line) ? "" : line) {
        if (letter == '!') return;
        if (letter == ' ' || letter == '\t') continue;
        if (letter >= '0' && letter <= '9')
          count = std::min(10 * count + (letter - '0'), mostCells + 1);
        else if (letter == '$')
          newRows(std::max<int64_t>(std::exchange(count, 0), 1));
        else
          add(letter, "b.", "oA", std::max<int64_t>(std::exchange(count, 0), 1));
      }
    }
  }

  void readCells(const std::vector<std::string_view>& lines) {
    for (const std::string_view line : lines) {
      ++line_;
      if (line.starts_with('!') || line.starts_with('#') || (line.empty() && height_ == 0)) continue;
      for (const char letter : line) add(letter, ". ", "O*oX", 1);
      newRows(1);
    }
  }

  Pattern finish() {
    if (width_ == 0 || height_ == 0) throw InputError(source_, "holds no Life pattern");
    if (width_ * height_ > mostCells) fail("is larger than the limit of 268 million cells");
    Array cells({DType::F32, {1, height_, width_}});
    for (const auto& [y, x, length] : runs_) std::fill_n(cells.floats().begin() + y * width_ + x, length, 1);
    if (gridWidth_ >= width_ && gridHeight_ >= height_ && gridWidth_ * gridHeight_ <= mostCells)
      cells = centredOn(cells, gridHeight_, gridWidth_);
    return {std::move(cells), rule_};
  }

  static bool isHeader(std::string_view line) {
    return line.find_first_of("xX") == 0 && line.find('=') != std::string_view::npos;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw InputError({{"", message, source_, line_}}); }
  static int64_t sizeOf(std::string_view text) {
    return std::clamp<int64_t>(parseInteger(text).value_or(0), 0, mostCells + 1);
  }

  void readHeader(std::string_view line) {
    const std::vector<std::string_view> parts = split(line, '=');
    if (parts.size() < 3) fail("should read: x = width, y = height");
    width_ = std::max(width_, sizeOf(split(parts[1], ',')[0]));
    height_ = std::max(height_, sizeOf(split(parts[2], ',')[0]));
    if (parts.size() < 4) return;
    const std::vector<std::string_view> rule = split(trimmed(parts[3]), ':');
    rule_ = rule[0];
    if (rule.size() < 2 || rule[1].empty()) return;
    gridWidth_ = sizeOf(split(rule[1].substr(1), ',').front());
    gridHeight_ = sizeOf(split(rule[1].substr(1), ',').back());
  }

  void add(char letter, std::string_view dead, std::string_view alive, int64_t count) {
    if (alive.find(letter) != std::string_view::npos)
      runs_.push_back({y_, x_, count});
    else if (dead.find(letter) == std::string_view::npos)
      fail(fmt::format("'{}' is neither a dead nor a live cell", letter));
    width_ = std::max(width_, x_ += count);
    height_ = std::max(height_, y_ + 1);
    if (width_ > mostCells || height_ > mostCells) fail("is larger than the limit of 268 million cells");
  }

  void newRows(int64_t count) {
    y_ += count;
    x_ = 0;
  }

  std::string source_;
  std::string rule_;
  std::vector<std::array<int64_t, 3>> runs_;
  int line_ = 0;
  int64_t x_ = 0, y_ = 0, width_ = 0, height_ = 0, gridWidth_ = 0, gridHeight_ = 0;
};

}  // namespace

Pattern parsePattern(std::string_view text, const std::string& source) {
  const std::string decoded = toUtf8(std::string(text));
  std::vector<std::string_view> lines = split(decoded, decoded.find('\n') == std::string::npos ? '\r' : '\n');
  bool rle = false;
  for (std::string_view& line : lines) {
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (trimmed(line).find_first_of("#!xX") == 0) line = trimmed(line);
    rle = rle || (line.find_first_of("#!") != 0 && line.find_first_of("=$!0123456789b") != std::string_view::npos);
  }
  Reader reader(source);
  if (rle)
    reader.readRle(lines);
  else
    reader.readCells(lines);
  return reader.finish();
}

std::string gollyGrid(Boundary boundary, int64_t width, int64_t height) {
  return fmt::format(":{}{},{}", boundary == Boundary::Periodic ? 'T' : 'P', width, height);
}

std::string toRle(const Pattern& pattern) {
  const int64_t height = pattern.cells.shape()[1];
  const int64_t width = pattern.cells.shape()[2];
  std::string rule = pattern.rule;
  if (pattern.boundary) rule += gollyGrid(*pattern.boundary, width, height);
  std::string text = fmt::format("x = {}, y = {}{}\n", width, height, rule.empty() ? "" : ", rule = " + rule);
  size_t lineStart = text.size();
  const auto emit = [&](int64_t count, char letter) {
    if (count == 0) return;
    const std::string item = (count > 1 ? std::to_string(count) : "") + letter;
    if (text.size() + item.size() - lineStart > 70) lineStart = (text += '\n').size();
    text += item;
  };
  const auto alive = [](float value) { return value > 0.5F; };
  for (int64_t y = 0, emittedRow = 0; y < height; ++y) {
    const std::span<const float> row = pattern.cells.floats().subspan(y * width, width);
    for (auto at = row.begin(), live = at; (live = std::find_if(at, row.end(), alive)) != row.end();) {
      emit(y - std::exchange(emittedRow, y), '$');
      emit(live - at, 'b');
      at = std::find_if_not(live, row.end(), alive);
      emit(at - live, 'o');
    }
  }
  return text + "!\n";
}

std::string toCells(const Pattern& pattern) {
  std::string text;
  int64_t written = 0;
  for (const float value : pattern.cells.floats())
    text.append(value > 0.5F ? "O" : ".").append(++written % pattern.cells.shape()[2] == 0 ? "\n" : "");
  return text;
}

Array centredOn(const Array& cells, int64_t height, int64_t width) {
  Shape shape = cells.shape();
  const int64_t fromWidth = std::exchange(shape.back(), width);
  const int64_t fromHeight = std::exchange(shape[shape.size() - 2], height);
  const int64_t left = width / 2 - fromWidth / 2;
  Array grid({DType::F32, shape});
  for (int64_t row = 0; row < cells.size() / fromWidth; ++row) {
    const int64_t y = row % fromHeight + height / 2 - fromHeight / 2;
    if (y < 0 || y >= height) continue;
    std::copy_n(&cells.floats()[row * fromWidth + std::max<int64_t>(-left, 0)], std::min(width, fromWidth),
                &grid.floats()[(row / fromHeight * height + y) * width + std::max<int64_t>(left, 0)]);
  }
  return grid;
}

}  // namespace kiln
