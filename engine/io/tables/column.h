#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/tables/options.h"

namespace kiln::tables {

/// Doubles, which take the room of floats for as long as that loses nothing.
class Numbers {
 public:
  struct Summary {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    size_t missing = 0;
  };

  [[nodiscard]] size_t size() const { return isWide_ ? wide_.size() : narrow_.size(); }
  double operator[](size_t row) const { return isWide_ ? wide_[row] : narrow_[row]; }
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] std::vector<double> all() const;

  void reserve(size_t rows) { narrow_.reserve(rows); }
  void set(size_t row, double value);
  void push(double value) {
    if (holdsAsFloat(value))
      narrow_.push_back(static_cast<float>(value));
    else
      wide().push_back(value);
  }

 private:
  [[nodiscard]] bool holdsAsFloat(double value) const {
    return !isWide_ && (static_cast<float>(value) == value || std::isnan(value));
  }
  std::vector<double>& wide();

  bool isWide_ = false;
  std::vector<float> narrow_;
  std::vector<double> wide_;
};

struct Column {
  std::string name;  ///< Its heading, or else its number from 1.
  bool hasHeading = false;
  std::string unit{};
  bool numeric = true;
  Numbers numbers{};  ///< One for each row: NaN for a gap or a word.
  /// The cells that are no plain numbers, each once, and for each row its place among them or -1. The codes end with
  /// the last row that has a word.
  std::vector<std::string> words{};
  std::vector<int32_t> codes{};
  std::map<double, std::string> spellings{};  ///< Such as "01" and "1.0", since labels keep theirs.
  /// These count only if the column is used.
  std::optional<Problem> fault{};
  Notes notes{};

  [[nodiscard]] int codeAt(size_t row) const { return row < codes.size() ? codes[row] : -1; }
  [[nodiscard]] bool isGap(size_t row) const { return codeAt(row) < 0 && std::isnan(numbers[row]); }
  [[nodiscard]] size_t gaps() const;
  [[nodiscard]] bool isEmpty() const;
  /// Empty for a gap.
  [[nodiscard]] std::string text(size_t row) const;
  [[nodiscard]] std::vector<std::string> texts() const;
  /// Without repeats or gaps, in the order of `sortedLabels`.
  [[nodiscard]] std::vector<std::string> distinct() const;
  /// Whether each of at least eight numbers is one more than the last.
  [[nodiscard]] bool counts() const;

  /// Throws the fault, or adds the notes.
  void use(Notes& into) const;
};

/// Whether two labels name one class, as "1" and "1.0" do.
bool sameLabel(const std::string& a, const std::string& b);
/// One spelling of each label that is not empty: numbers by value, then words by their letters.
std::vector<std::string> sortedLabels(const std::vector<std::string>& labels);

}  // namespace kiln::tables
