#pragma once

#include <functional>
#include <optional>

#include "engine/tensor/expression.h"
#include "engine/tensor/layout.h"

/// Algebra on expressions, which fusion is made of.
namespace kiln {

/// Adds an instruction unless it can be folded away or is there already. Returns the position of its value.
int addSimplified(Expression& target, Instruction instruction);

/// Gives the position in the target that stands for a load, or nothing to keep the load.
using LoadSubstitution = std::function<std::optional<int>(const Instruction& load)>;

/// Adds the code of `source`, which has the same shape, and returns the position of its first result.
int splice(Expression& target, const Expression& source, const LoadSubstitution& substitute = {});

void removeDeadCode(Expression& expression);

/// The operands that it loads, each once, in order of first use.
std::vector<int> operandsOf(const Expression& expression);

/// The expression whose values are a view of the given one's.
Expression viewed(Expression expression, const View& view);

/// The expression under another shape, unless one of its loads cannot be given strides there.
std::optional<Expression> reshaped(Expression expression, const Shape& shape);

}  // namespace kiln
