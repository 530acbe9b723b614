#include "engine/io/tables/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/base/text.h"

namespace kiln::tables {
namespace {

/// Removes the first of these that the text starts with, and returns it.
std::string_view takePrefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return prefix;
  }
  return {};
}

bool takeSpace(std::string_view& text) { return !takePrefix(text, {" ", "\u00a0", "\u202f"}).empty(); }

/// Removes a space or an apostrophe that stands before exactly three digits.
bool takeThousandsMark(std::string_view& text) {
  std::string_view rest = text;
  if (!takeSpace(rest) && takePrefix(rest, {"'", "’"}).empty()) return false;
  if (std::ranges::find_if_not(rest, isDigit) - rest.begin() != 3) return false;
  text = rest;
  return true;
}

std::string takeDigits(std::string_view& text) {
  std::string digits;
  while (!text.empty()) {
    const bool afterDigit = !digits.empty() && isDigit(digits.back());
    if (afterDigit && takeThousandsMark(text)) continue;
    const bool exponent = afterDigit && text.size() > 1 && (text[0] == 'e' || text[0] == 'E') && !isLetter(text[1]);
    if (!exponent && !isDigit(text[0]) && text[0] != '.' && text[0] != ',') break;
    digits += text.substr(0, exponent ? 2 : 1);
    text.remove_prefix(exponent ? 2 : 1);
  }
  return digits;
}

bool couldBeAUnit(std::string_view text) {
  if (text.empty()) return true;
  const bool startsWell = isLetter(text[0]) || text[0] == '%' || text[0] == '$' || (text[0] & 0x80) != 0;
  return startsWell && text.size() <= 8 && text.find(' ') == std::string_view::npos &&
         (text.find('/') != std::string_view::npos || std::ranges::none_of(text, isDigit));
}

bool marksThousands(std::string_view whole, char mark) {
  takePrefix(whole, {"-"});
  const std::vector<std::string_view> groups = split(whole, mark);
  if (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return false;
  return std::all_of(groups.begin() + 1, groups.end(),
                     [](std::string_view group) { return group.size() == 3 && std::ranges::all_of(group, isDigit); });
}

}  // namespace

std::optional<double> plainNumber(std::string_view cell, Decimal decimal) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::array<char, 64> withPoint;
  if (decimal == Decimal::Comma) {
    if (cell.size() > withPoint.size() || cell.find('.') != std::string_view::npos) return std::nullopt;
    std::ranges::replace_copy(cell, withPoint.begin(), ',', '.');
    cell = {withPoint.data(), cell.size()};
  }
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto result = std::from_chars(cell.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(static_cast<float>(value))) return std::nullopt;
  return value;
}

std::optional<Amount> Amount::in(std::string_view cell) {
  const bool bracketed = cell.size() > 2 && cell.starts_with('(') && cell.ends_with(')');
  if (bracketed) cell = cell.substr(1, cell.size() - 2);
  const auto takeMinus = [&] { return !takePrefix(cell, {"-", "−", "–"}).empty(); };
  bool negative = bracketed || takeMinus();
  takePrefix(cell, {"+"});
  const std::string_view currency = takePrefix(cell, {"$", "€", "£", "¥", "₹", "US$", "R$"});
  if (!currency.empty()) {
    takeSpace(cell);
    negative = negative || takeMinus();
  }
  const std::string digits = takeDigits(cell);
  takeSpace(cell);
  if (digits.empty() || !isDigit(digits.back()) || !couldBeAUnit(cell)) return std::nullopt;
  Amount amount{(negative ? "-" : "") + digits, std::string(currency) + std::string(cell)};
  if (!amount.value(Decimal::Point) && !amount.value(Decimal::Comma)) return std::nullopt;
  return amount;
}

std::optional<double> Amount::value(Decimal decimal) const {
  const char mark = decimal == Decimal::Comma ? ',' : '.';
  const char other = decimal == Decimal::Comma ? '.' : ',';
  const size_t last = digits.rfind(other);
  if (last == std::string::npos) return plainNumber(digits, decimal);
  const std::string_view whole = std::string_view(digits).substr(0, digits.find(mark));
  if (last > whole.size() || !marksThousands(whole, other)) return std::nullopt;
  std::string bare = digits;
  std::erase(bare, other);
  return plainNumber(bare, decimal);
}

Decimal Amount::markShown() const {
  if (!value(Decimal::Comma)) return Decimal::Point;
  return value(Decimal::Point) ? Decimal::Auto : Decimal::Comma;
}

bool Amount::isAmbiguous() const {
  return markShown() == Decimal::Auto && value(Decimal::Point) != value(Decimal::Comma);
}

std::optional<double> numberIn(std::string_view cell) {
  std::string text(trimmed(cell));
  std::ranges::replace(text, ',', '.');
  if (text.starts_with("−")) text.replace(0, 3, "-");
  return plainNumber(text, Decimal::Point);
}

bool isMissing(std::string_view cell) {
  if (cell.find_first_not_of("-.?*") == std::string_view::npos) return true;
  return isAmong(lowerCase(cell), {"–",      "—",       "na",    "n/a",   "n.a.",    "#n/a",    "<na>",  "nan",
                                   "-nan",   "nat",     "null",  "none",  "nil",     "\\n",     "#nv",   "#wert!",
                                   "#null!", "missing", "#num!", "#ref!", "#div/0!", "#value!", "#name?"});
}

GapMarks::GapMarks(const Options& options) : own(entriesOf(options.gaps)) {
  usual = std::erase(own, "none") == 0;
  if (!usual || !options.precedent) return;
  for (const std::string& mark : options.precedent->gapMarks) {
    if (numberIn(mark)) own.push_back(mark);
  }
}

bool GapMarks::marksANumber(std::string_view cell) const { return marksAWord(cell) || (usual && isMissing(cell)); }

bool GapMarks::marksAWord(std::string_view cell) const {
  return cell.empty() || (usual && cell == "?") || std::ranges::count(own, cell) > 0;
}

std::vector<std::string> wordsIn(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto belongs = [](char letter) { return isLetter(letter) || (letter & 0x80) != 0; };
  for (const char letter : name) {
    const bool capitalAfterSmall = letter >= 'A' && letter <= 'Z' && before >= 'a' && before <= 'z';
    if (belongs(letter) && (!belongs(before) || capitalAfterSmall)) words.emplace_back();
    if (belongs(letter)) words.back() += lowerCase({&letter, 1});
    before = letter;
  }
  return words;
}

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace kiln::tables
