#pragma once

#include "engine/automata/trials.h"

/// What a trained pattern does when it is left to run, for those who have only its model.
namespace kiln::automata {

/// A pattern starts as it was trained to, and any other rule from noise on a grid of its own.
PlaySetup playSetupOf(const Automaton& rule);

/// Found by trying: whether the grown pattern still looks the same 256 steps on, and then again after a hole.
/// Nothing for a rule that draws no pattern.
std::optional<Behaviour> observedBehaviour(const std::shared_ptr<const Automaton>& rule, Device& device);

/// Clears a square of about a third of the picture's width, a little off its middle.
void biteOff(Playground& playground, Random& random);

/// A rule at its best: from its start to its trained step and, if it heals, through a bite and back.
/// The cues are the places in the film of up to eight frames that tell that story.
struct Showreel {
  Film film;
  std::vector<int> cues;
};

Showreel showreelOf(const std::shared_ptr<const Automaton>& rule, const PlaySetup& setup, Device& device);

}  // namespace kiln::automata
