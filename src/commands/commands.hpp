#pragma once

#include "commands/command.hpp"

#include <array>
#include <memory>

namespace sturdyboost {

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> evaluate_command();
std::unique_ptr<Command> audit_command();
std::unique_ptr<Command> review_command();
std::unique_ptr<Command> study_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> methods_command();

/// In the order of the help.
inline constexpr std::array kCommands = {
    train_command, predict_command, evaluate_command, audit_command,   review_command,
    study_command, compare_command, generate_command, inspect_command, methods_command,
};

}  // namespace sturdyboost
