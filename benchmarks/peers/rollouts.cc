// OpenSpiel's own random rollouts, from a game's first state. Python cannot start them at a chance event.
// It is built against the headers and the library in OpenSpiel's wheel.

#include "open_spiel/algorithms/mcts.h"
#include "open_spiel/spiel.h"

extern "C" void rollouts(const char* name, int games) {
  auto game = open_spiel::LoadGame(name);
  open_spiel::algorithms::RandomRolloutEvaluator(games, 1).Evaluate(*game->NewInitialState());
}
