#include "engine/circuit/life_rule.h"

#include <bit>
#include <map>

#include "engine/base/text.h"
#include "engine/circuit/simulator.h"

namespace kiln {

std::optional<LifeRule> LifeRule::parse(std::string_view text) {
  static const std::map<std::string, std::string> names{
      {"life", "b3/s23"}, {"conway", "b3/s23"},         {"lifehistory", "b3/s23"}, {"highlife", "b36/s23"},
      {"seeds", "b2/s"},  {"daynight", "b3678/s34678"}, {"maze", "b3/s12345"},     {"replicator", "b1357/s1357"}};
  std::string lower = lowerCase(trimmed(text));
  if (const auto named = names.find(lower); named != names.end()) lower = named->second;
  std::vector<std::string_view> halves = split(lower, '/');
  if (halves.size() != 2) return std::nullopt;
  if (halves[0].starts_with('b')) std::swap(halves[0], halves[1]);
  if (halves[0].starts_with('s') != halves[1].starts_with('b')) return std::nullopt;

  LifeRule rule;
  const size_t prefix = halves[0].starts_with('s') ? 1 : 0;
  for (int half = 0; half < 2; ++half) {
    for (const char digit : halves[half].substr(prefix)) {
      if (digit < '0' || digit > '8') return std::nullopt;
      (half == 0 ? rule.survival : rule.birth).at(digit - '0') = true;
    }
  }
  return rule;
}

BitPlanes everyBoard() {
  BitPlanes boards(1, everyBoardGrid.cells());
  for (int64_t cell = 0; cell < boards.cells(); ++cell) {
    if ((cell / neighbourhood >> cell % neighbourhood & 1) != 0) boards.set(0, cell);
  }
  return boards;
}

std::optional<LifeRule> LifeRule::of(const Netlist& netlist) {
  if (netlist.channels != 1) return std::nullopt;
  const auto outcomes = [](const Netlist& circuit) {
    BitPlanes boards = everyBoard();
    Simulator simulator(everyBoardGrid);
    simulator.load(circuit);
    simulator.step(boards);
    return boards;
  };
  const BitPlanes actual = outcomes(netlist);
  LifeRule rule;
  for (uint32_t board = 0; board < everyBoardGrid.batch; ++board) {
    ((board >> centre & 1U) != 0 ? rule.survival : rule.birth).at(std::popcount(board & ~(1U << centre))) =
        actual.get(0, board * neighbourhood + centre);
  }
  return outcomes(rule.netlist()) == actual ? std::optional(rule) : std::nullopt;
}

std::string LifeRule::text() const {
  std::string spelled = "B";
  for (int at = 0; at < 18; ++at)
    spelled += (at == 9 ? "/S" : "") + (next(at >= 9, at % 9) ? std::to_string(at % 9) : "");
  return spelled;
}

Netlist LifeRule::netlist() const {
  NetlistBuilder builder(1);
  const auto choose = [&](int neighbour, Signal ifAlive, Signal ifDead) {
    return builder.choose(Netlist::input(0, neighbour), ifAlive, ifDead);
  };
  // outcome[n] is the result given n live cells among the neighbours not yet wired in.
  std::vector<Signal> outcome;
  for (int count = 0; count <= 8; ++count)
    outcome.push_back(choose(centre, Signal{survival.at(count)}, Signal{birth.at(count)}));
  for (int neighbour = 0; neighbour < neighbourhood; ++neighbour) {
    if (neighbour == centre) continue;
    for (size_t count = 0; count + 1 < outcome.size(); ++count)
      outcome[count] = choose(neighbour, outcome[count + 1], outcome[count]);
    outcome.pop_back();
  }
  return builder.finish(outcome, 1);
}

}  // namespace kiln
