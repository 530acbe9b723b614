#include "ui/figures/schematic_layout.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/base/numbers.h"

namespace kiln::ui {
namespace {

using Item = SchematicLayout::Item;
using Column = std::vector<Item>;

double heightOf(const Item& item) { return item.kind == Item::Kind::Wire ? 0.3 : 1; }

double heightOf(const Column& column) {
  return std::accumulate(column.begin(), column.end(), 0.0,
                         [](double sum, const Item& item) { return sum + heightOf(item); });
}

/// Keeps the order of the wanted places, and comes as close to them as the room allows.
void arrange(Column& column, const std::vector<double>& wanted, double height) {
  std::vector<int> order(column.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) { return wanted[index]; });
  // The mean of packing downward and packing upward has no overlap either.
  double edge = 0;
  double rest = heightOf(column);
  for (const int index : order) {
    const double own = heightOf(column[index]);
    const double top = std::max(edge, std::min(wanted[index] - own / 2, height - rest));
    column[index].y = (top + own / 2) / 2;
    edge = top + own;
    rest -= own;
  }
  edge = height;
  rest = heightOf(column);
  for (auto index = order.rbegin(); index != order.rend(); ++index) {
    const double own = heightOf(column[*index]);
    const double bottom = std::min(edge, std::max(wanted[*index] + own / 2, rest));
    column[*index].y += (bottom - own / 2) / 2;
    edge = bottom - own;
    rest -= own;
  }
}

/// Moves the items of one of two neighbouring columns toward those that they are wired to in the other.
void pull(Column& left, Column& right, bool moveRight, double height) {
  Column& moving = moveRight ? right : left;
  std::vector<double> wanted(moving.size()), weights(moving.size(), 1e-6);
  for (int to = 0; to < countOf(right); ++to) {
    for (const int from : right[to].from) {
      if (from < 0) continue;
      wanted[moveRight ? to : from] += moveRight ? left[from].y : right[to].y;
      ++weights[moveRight ? to : from];
    }
  }
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] = weights[i] < 1 ? moving[i].y : wanted[i] / weights[i];
  arrange(moving, wanted, height);
}

}  // namespace

SchematicLayout::SchematicLayout(std::shared_ptr<const Circuit> shown, std::optional<int> output)
    : circuit(std::move(shown)), cone(output), columns(1) {
  const Netlist& netlist = circuit->netlist;
  std::vector<size_t> reached(netlist.nodeCount());  // The last column that each node has an item in,
  std::vector<int> place(netlist.nodeCount(), -1);   // and where.
  const auto add = [&](size_t column, const Item& item) {
    if (columns.size() <= column) columns.resize(column + 1);
    reached[item.signal / 2] = column;
    place[item.signal / 2] = countOf(columns[column]);
    columns[column].push_back(item);
  };
  const auto carry = [&](Signal signal, size_t column) {
    const uint32_t node = signal / 2;
    if (cone && node < netlist.firstGate() && (place[node] < 0 || reached[node] != column))
      add(column, {Item::Kind::Input, 2 * node});
    if (place[node] < 0) add(0, {Item::Kind::Input, 2 * node});
    while (reached[node] < column) add(reached[node] + 1, {Item::Kind::Wire, 2 * node, {place[node], -1}});
    return place[node];
  };
  std::vector<size_t> depth(netlist.nodeCount());
  std::vector<uint32_t> gates(netlist.gates.size());
  std::iota(gates.begin(), gates.end(), netlist.firstGate());
  if (cone) gates = circuit->coneOf(*cone);
  gateCount = gates.size();
  for (const uint32_t node : gates)
    depth[node] = 1 + std::max(depth[netlist.gateAt(node).a / 2], depth[netlist.gateAt(node).b / 2]);
  std::ranges::stable_sort(gates, {}, [&](uint32_t node) { return depth[node]; });
  for (const uint32_t node : gates)
    add(depth[node],
        {Item::Kind::Gate,
         2 * node,
         {carry(netlist.gateAt(node).a, depth[node] - 1), carry(netlist.gateAt(node).b, depth[node] - 1)}});
  Column outputs;
  const size_t last = columns.size() - 1;
  std::map<std::pair<Signal, std::string>, size_t> listed;
  for (const int live : cone ? std::vector{*cone} : circuit->liveOutputs) {
    const Signal signal = netlist.outputs[live];
    if (const auto [entry, added] = listed.try_emplace({signal, circuit->outputLabel(live)}, outputs.size()); !added)
      ++outputs[entry->second].repeats;
    else
      outputs.push_back({Item::Kind::Output, signal, {carry(signal, last), -1}, live});
  }
  columns.push_back(std::move(outputs));

  for (const Column& column : columns) height = std::max(height, 1.15 * heightOf(column));
  std::vector<double> even;
  for (size_t i = 0; i < columns.back().size(); ++i)
    even.push_back(height * (static_cast<double>(i) + 0.5) / countOf(columns.back()));
  arrange(columns.back(), even, height);
  for (int sweep = 0; sweep < 6; ++sweep) {
    for (size_t i = columns.size() - 1; i > 0; --i) pull(columns[i - 1], columns[i], false, height);
    for (size_t i = 1; i < columns.size(); ++i) pull(columns[i - 1], columns[i], true, height);
  }
}

}  // namespace kiln::ui
