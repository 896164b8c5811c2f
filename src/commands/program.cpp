#include "commands/program.hpp"

#include "commands/commands.hpp"
#include "report/output/interrupt.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cstdio>
#include <new>

namespace sturdyboost {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongInput = 2;

ArgumentGroup common_arguments(CommonOptions& options) {
  return {"Every command",
          {{"--seed", &options.seed, "N", "Seed of every random choice (default 0)"},
           {"--threads", &options.threads, "N", "Threads to use (default: one a core)"},
           {"--json", &options.json, "", "Print the result as one JSON object"},
           {"-q,--quiet", &options.quiet, "", "Show no progress; notes and errors still appear"}}};
}

/// What the library calls `drop_unlabelled` is `--drop-unlabelled`, if the command has that.
std::string spelling_of(const std::string& option, const Usage& usage) {
  std::string flag = "--" + option;
  std::ranges::replace(flag, '_', '-');
  for (const auto& group : usage.groups) {
    for (const auto& argument : group.arguments) {
      if (argument.names == flag) return flag;
    }
  }
  return "--set " + option;
}

void parse_and_run(const ParseArguments& parse) {
  CommonOptions options;
  std::vector<std::unique_ptr<Command>> commands;
  std::vector<Usage> usages;
  for (const auto make : kCommands) {
    usages.push_back(commands.emplace_back(make())->usage());
    usages.back().groups.push_back(common_arguments(options));
  }
  const auto chosen = parse(usages);
  if (!chosen) return;
  if (options.threads < 0) throw InputError("--threads must be at least 0");

  Console console(options);
  try {
    commands[*chosen]->run(console);
  } catch (const OptionError& error) {
    throw InputError(spelling_of(error.option(), usages[*chosen]) + " " + error.problem());
  }
}

int fail(std::string_view message, int status) {
  // An interrupted read or write fails in its own way, which is of no interest.
  if (interrupted()) resend_interrupt();
  std::fprintf(stderr, "error: %s\n", printable(message).c_str());
  return status;
}

}  // namespace

int run_program(const ParseArguments& parse) {
  catch_interrupts();
  try {
    parse_and_run(parse);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), kWrongInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailure);
  }
}

}  // namespace sturdyboost
