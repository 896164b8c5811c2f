#include "parser.hpp"

#include "commands/program.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <CLI/CLI.hpp>

#include <type_traits>

namespace sturdyboost {
namespace {

template <class Value>
CLI::Option* bind(CLI::App& app, const Argument& argument, Value& target) {
  if constexpr (std::is_same_v<Value, bool>) {
    return app.add_flag(argument.names, target, argument.help);
  } else {
    return app.add_option(argument.names, target, argument.help);
  }
}

void add_argument(CLI::App& app, const Argument& argument, const std::string& heading) {
  CLI::Option* option =
      std::visit([&](auto* target) { return bind(app, argument, *target); }, argument.target);
  option->required(argument.required)->type_name(argument.value_name);
  if (argument.comma_separated) option->delimiter(',');
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
  if (option->get_positional()) return;
  // One value each time, or `--ignore id data.csv` would swallow the file.
  option->group(heading)->allow_extra_args(false);
}

void add_command(CLI::App& app, const Usage& usage) {
  CLI::App* command = app.add_subcommand(usage.name, usage.summary)->group("Commands");
  command->footer(usage.footer)->set_help_flag();
  for (const auto& group : usage.groups) {
    for (const auto& argument : group.arguments) add_argument(*command, argument, group.heading);
  }
  command->set_help_flag("-h,--help", "Show this help")->group(usage.groups.back().heading);
}

}  // namespace

std::optional<std::size_t> parse_arguments(std::span<const Usage> commands, int argc, char** argv) {
  CLI::App app(kProgramSummary, "sturdyboost");
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->label("POSITIONALS", "Arguments");
  app.set_help_flag("-h,--help", "Show this help")->group("Options");
  app.set_version_flag("--version", "sturdyboost " STURDYBOOST_VERSION, "Show the version")
      ->group("Options");
  app.footer(kProgramFooter);
  app.require_subcommand(0, 1);
  for (const auto& usage : commands) add_command(app, usage);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto named = app.get_subcommands();
    const std::string command = named.empty() ? "" : named[0]->get_name() + " ";
    throw InputError(fmt::format("{}; see: sturdyboost {}--help", error.what(), command));
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (app.got_subcommand(commands[i].name)) return i;
  }
  std::cerr << app.help() << '\n';
  throw InputError("name one of these commands");
}

}  // namespace sturdyboost
