#pragma once

#include "engine/automata/trials.h"
#include "engine/models/logic_ca/model/rule.h"

namespace kiln::test {

/// A small rule in which about half of the gates have a random operation.
logic_ca::Rule randomRule(int channels, Boundary boundary, uint32_t seed, int wideLayers = 2);

/// A trained rule of tests/fixtures/rules: "life", "highlife", or "checkerboard", which solves `smallCheckerboard`.
Path storedRuleFile(const std::string& name);
std::shared_ptr<const logic_ca::Rule> storedRule(const std::string& name);

automata::TrialResult runTrial(automata::Trial trial, const std::shared_ptr<const automata::Automaton>& rule,
                               const std::shared_ptr<const automata::Goal>& goal);

}  // namespace kiln::test
