#pragma once

#include "engine/automata/evaluator.h"
#include "engine/train/task.h"
#include "engine/train/verdict.h"

namespace kiln {

/// It reads only the end of the present attempt's history, so its cost does not grow with the run.
Verdict diagnoseGates(const Evidence& evidence);

/// The columns of such an automaton's evaluations. One whose pattern must stay also has the period of its state.
std::vector<std::string> gateEvaluationColumns(const automata::Goal& goal);
Evaluation gateEvaluation(const automata::Goal& goal, const automata::Evaluator::Result& result, double scoredValues,
                          std::span<const uint8_t> operations);

}  // namespace kiln
