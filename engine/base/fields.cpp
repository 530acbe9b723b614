#include "engine/base/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace kiln {
namespace {

template <class Stored, class Member>
Field bound(Field::Kind kind, Field::About about, Member& member, double low = 0, double high = 0) {
  return {.kind = kind,
          .about = std::move(about),
          .get = [&member] { return FieldValue(static_cast<Stored>(member)); },
          .put = [&member](const FieldValue& value) { member = static_cast<Member>(std::get<Stored>(value)); },
          .low = low,
          .high = high};
}

/// Turns a value into the field's own type where that loses nothing: 1 for 1.0, or a choice in another letter case.
FieldValue coerced(Field::Kind kind, FieldValue value) {
  const auto* whole = std::get_if<int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  const auto* text = std::get_if<std::string>(&value);
  if (kind == Field::Kind::Real && whole) return static_cast<double>(*whole);
  if (kind == Field::Kind::Integer && real && *real == std::floor(*real) && std::abs(*real) < 1e15)
    return static_cast<int64_t>(*real);
  if (kind == Field::Kind::Text && whole) return std::to_string(*whole);
  if (kind == Field::Kind::Choice && text) return lowerCase(trimmed(*text));
  return value;
}

bool allows(const Field& field, const FieldValue& value) {
  if (value.index() != field.get().index()) return false;
  const auto inRange = [&](double number) { return number >= field.low && number <= field.high; };
  if (const auto* whole = std::get_if<int64_t>(&value)) return inRange(static_cast<double>(*whole));
  if (const auto* real = std::get_if<double>(&value)) return inRange(*real);
  if (const auto* list = std::get_if<std::vector<int>>(&value))
    return !list->empty() && list->size() <= Field::maxListLength && std::ranges::all_of(*list, inRange);
  return field.kind != Field::Kind::Choice || std::ranges::count(field.choices, std::get<std::string>(value)) > 0;
}

FieldValue parseList(std::string_view text) {
  std::string_view inside = trimmed(text);
  if (inside.starts_with('[') && inside.ends_with(']')) inside = inside.substr(1, inside.size() - 2);
  std::vector<int> list;
  for (const std::string_view part : split(inside, ',')) {
    const auto number = parseInteger(part);
    if (!number || *number != static_cast<int>(*number)) return std::string(text);
    list.push_back(static_cast<int>(*number));
  }
  return list;
}

}  // namespace

Field Field::flag(About about, bool& value) { return bound<bool>(Kind::Flag, std::move(about), value); }
Field Field::integer(About about, int& value, int low, int high) {
  return bound<int64_t>(Kind::Integer, std::move(about), value, low, high);
}
Field Field::real(About about, double& value, double low, double high) {
  return bound<double>(Kind::Real, std::move(about), value, low, high);
}
Field Field::text(About about, std::string& value, Kind kind) {
  return bound<std::string>(kind, std::move(about), value);
}

Field Field::integers(About about, std::vector<int>& values, int low, int high) {
  return bound<std::vector<int>>(Kind::Integers, std::move(about), values, low, high);
}

Field Field::live() && {
  isLive = true;
  return std::move(*this);
}

Field Field::essential() && {
  isEssential = true;
  return std::move(*this);
}

Field Field::in(std::string itsUnit) && {
  unit = std::move(itsUnit);
  return std::move(*this);
}

Field Field::worded(std::vector<std::string> itsWords) && {
  words = std::move(itsWords);
  return std::move(*this);
}

std::string Field::inWords(const std::string& value) const {
  const auto choice = std::ranges::find(choices, value);
  if (choice == choices.end()) return value;
  if (!words.empty()) return words.at(choice - choices.begin());
  return static_cast<char>(value.front() - 'a' + 'A') + value.substr(1);
}

Field Field::when(bool condition, std::string needed) && {
  applies = condition;
  needs = std::move(needed);
  return std::move(*this);
}

std::string Field::expectation() const {
  switch (kind) {
    case Kind::Flag: return "true or false";
    case Kind::Integer: return fmt::format("a whole number from {:.0f} to {:.0f}", low, high);
    case Kind::Real: return fmt::format("a number from {} to {}", low, high);
    case Kind::Choice: return "one of " + joined(choices, ", ");
    case Kind::Integers:
      return fmt::format("a list of 1 to {} whole numbers from {:.0f} to {:.0f}", maxListLength, low, high);
    case Kind::File: return "a file name";
    case Kind::Text:
    case Kind::Pixels: break;
  }
  return "text";
}

std::optional<std::string> Field::assign(FieldValue value) const {
  const std::string given = toString(value);
  value = coerced(kind, std::move(value));
  if (!allows(*this, value)) {
    return fmt::format(
        fmt::runtime(std::holds_alternative<std::string>(value) ? "must be {}, not \"{}\"" : "must be {}, not {}"),
        expectation(), given);
  }
  put(value);
  return std::nullopt;
}

std::optional<std::string> Field::assignText(std::string_view text) const {
  const std::string word = lowerCase(trimmed(text));
  if (kind == Kind::Flag && (word == "true" || word == "false")) return assign(word == "true");
  if (kind == Kind::Integers) return assign(parseList(text));
  if (const auto number = parseReal(text); number && (kind == Kind::Integer || kind == Kind::Real))
    return assign(*number);
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  return assign(std::string(text));
}

const Field* findField(const Fields& fields, std::string_view key) {
  const auto found = std::ranges::find_if(fields, [&](const Field& field) { return field.about.key == key; });
  return found == fields.end() ? nullptr : &*found;
}

std::string toString(const FieldValue& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<int>>)
          return fmt::format("[{}]", fmt::join(held, ", "));
        else
          return fmt::format("{}", held);
      },
      value);
}

}  // namespace kiln
