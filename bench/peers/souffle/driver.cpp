// Keeps one compiled Soufflé program resident, and plays a script from standard input against it.
// A message's facts go in once. A check clears what was derived, puts in the request and runs the program.
// At the end of each pass it prints the pass's time, each check's time and answer, and an empty line.
#include <chrono>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "souffle/SouffleInterface.h"

using souffle::RamDomain;
using Clock = std::chrono::steady_clock;

// The script holds these fields for each step, each ended by a NUL. A number names an earlier message.
struct Step {
  std::string kind, id, text, toolsJson, agent, tool, args;
  int role = 0, inherit = -1;
  std::vector<int> inputs;
};

std::vector<Step> readScript() {
  const auto field = [] {
    std::string text;
    std::getline(std::cin, text, '\0');
    return text;
  };
  std::vector<Step> steps;
  for (std::string kind = field(); !kind.empty(); kind = field()) {
    Step step{kind, field(), field(), field(), field(), field(), field(), stoi(field()), stoi(field()), {}};
    for (int count = stoi(field()); count > 0; count--) step.inputs.push_back(stoi(field()));
    steps.push_back(step);
  }
  return steps;
}

class Peer {
 public:
  void open() {
    program->purgeInputRelations();
    ids.clear();
    inputsOf.clear();
    insert(principal, {symbol("local")});
  }

  void record(const Step& step) {
    const RamDomain id = symbol(step.id);
    std::vector<int> inputs;
    if (step.inherit >= 0) {
      inputs = inputsOf[step.inherit];
      inputs.push_back(step.inherit);
    }
    inputs.insert(inputs.end(), step.inputs.begin(), step.inputs.end());
    for (const int input : inputs) insert(edge, {ids[input], id});
    if (sentMessage) {
      const RamDomain message =
          pack({symbol(step.text), symbol(step.toolsJson), symbol(step.agent), step.role, symbol(""), symbol("local")});
      insert(sentMessage, {id, message});
    }
    if (!step.tool.empty()) insert(toolResult, {id, symbol(step.tool), symbol(step.args)});
    ids.push_back(id);
    inputsOf.push_back(std::move(inputs));
  }

  // The verdict, then the message of each reason, with tabs between.
  std::string check(const Step& step) {
    program->purgeInternalRelations();
    program->purgeOutputRelations();
    actions->purge();
    if (current) current->purge();
    // Branches are numbered in the order of their names, so 0 is `CallTool`.
    insert(actions, {0, pack({0, pack({symbol(step.tool), symbol(step.args)})})});
    for (const int input : step.inputs) insert(current, {ids[input]});
    program->run();

    std::string reasons;
    for (auto& row : *denialReason) reasons += "\t" + program->getSymbolTable().decode(row[2]);
    return (authorized->size() == 0 ? "deny" : reasons.empty() ? "allow" : "ask") + reasons;
  }

 private:
  std::unique_ptr<souffle::SouffleProgram> program{souffle::ProgramFactory::newInstance("policy")};
  // Null where the policy does not read the relation.
  souffle::Relation* const sentMessage = program->getRelation("SentMessage");
  souffle::Relation* const toolResult = program->getRelation("ToolResult");
  souffle::Relation* const edge = program->getRelation("Edge");
  souffle::Relation* const principal = program->getRelation("Principal");
  souffle::Relation* const actions = program->getRelation("Actions");
  souffle::Relation* const current = program->getRelation("Current");
  souffle::Relation* const authorized = program->getRelation("Authorized");
  souffle::Relation* const denialReason = program->getRelation("DenialReason");
  std::vector<RamDomain> ids;
  std::vector<std::vector<int>> inputsOf;

  RamDomain symbol(const std::string& text) { return program->getSymbolTable().encode(text); }

  RamDomain pack(std::initializer_list<RamDomain> fields) {
    return program->getRecordTable().pack(fields.begin(), fields.size());
  }

  static void insert(souffle::Relation* relation, std::initializer_list<RamDomain> cells) {
    if (!relation) return;
    souffle::tuple row(relation);
    for (size_t at = 0; at < cells.size(); at++) row[at] = cells.begin()[at];
    relation->insert(row);
  }
};

double microsecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

int main() {
  const std::vector<Step> steps = readScript();
  Peer peer;
  std::vector<std::pair<double, std::string>> checks;
  auto passStart = Clock::now();
  for (const Step& step : steps) {
    if (step.kind == "session") {
      peer.open();
    } else if (step.kind == "message") {
      peer.record(step);
    } else if (step.kind == "check") {
      const auto start = Clock::now();
      std::string answer = peer.check(step);
      checks.emplace_back(microsecondsSince(start), std::move(answer));
    } else {
      std::cout << microsecondsSince(passStart) << "\n";
      for (const auto& [microseconds, answer] : checks) std::cout << microseconds << "\t" << answer << "\n";
      std::cout << std::endl;
      checks.clear();
      passStart = Clock::now();
    }
  }
}
