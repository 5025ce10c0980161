#include "model/network/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace gpucast::model {
namespace {

using topology::Crossing;
using topology::DeviceId;
using topology::LinkId;
using topology::LinkUse;

template <class Entry, class Key>
void merge_by(std::vector<Entry>& entries, const Key& key) {
  std::ranges::sort(entries, {}, key);
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0 && key(entries[kept - 1]) == key(entry)) {
      entries[kept - 1].weight += entry.weight;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
}

Crossing crossing_of_kinds(const GpuGroup& group, const GpuGroup::Kind& source, const GpuGroup::Kind& target,
                           Partners partners, double weight) {
  const topology::Network& network = group.network();
  Crossing crossing;
  for (std::size_t position = 0; position < target.gpus.size(); ++position) {
    const DeviceId to = target.gpus[position];
    // Ranks that relay through the same GPU share the rest of their route.
    std::vector<int> sends(group.domain(source).gpus());
    for (std::size_t origin = 0; origin < source.gpus.size(); ++origin) {
      if (partners == Partners::SamePosition && origin != position) continue;
      const DeviceId sender = group.sender(source, source.gpus[origin], to);
      add_local_path(network, {source.domain, source.gpus[origin]}, sender, weight, crossing.egress);
      ++sends[sender];
    }
    for (const DeviceId sender : source.gpus) {
      if (sends[sender] == 0) continue;
      add_crossing(network, {{source.domain, sender}, group.domain(source).own_nics(sender)},
                   {{target.domain, to}, group.domain(target).own_nics(to)}, weight * sends[sender],
                   crossing);
    }
  }
  merge_repeats(crossing);
  return crossing;
}

std::vector<std::vector<int>> domains_by_kind(const GpuGroup& group) {
  std::vector<std::vector<int>> domains(group.kinds().size());
  for (const GpuGroup::Island& island : group.islands()) domains[island.kind].push_back(island.domain);
  return domains;
}

}  // namespace

void merge_repeats(std::vector<LinkUse>& uses) {
  std::vector<double> totals;
  for (const LinkUse& use : uses) {
    if (use.link >= std::ssize(totals)) totals.resize(use.link + 1);
    totals[use.link] += use.weight;
  }
  uses.clear();
  for (LinkId link = 0; link < std::ssize(totals); ++link) {
    if (totals[link] > 0) uses.push_back({link, totals[link]});
  }
}

void merge_repeats(Crossing& crossing) {
  merge_repeats(crossing.egress);
  merge_repeats(crossing.ingress);
  merge_by(crossing.lanes, [](const topology::Lane& lane) { return std::pair(lane.from, lane.to); });
}

Traffic::Traffic(const topology::Network& network, int connections)
    : network_(network), connections_(connections) {}

std::vector<double>& Traffic::loads_in(int domain) {
  // Domains mostly come in ascending order.
  return domains_.try_emplace(domains_.end(), domain, network_.links_per_domain())->second;
}

FabricLoad& Traffic::fabric() { return fabric_ ? *fabric_ : fabric_.emplace(network_); }

void Traffic::add(const topology::Route& route, double weight) {
  for (const LinkUse& use : route.uses) {
    const int offset = use.link - network_.fabric_links();
    if (offset >= 0)
      loads_in(offset / network_.links_per_domain())[offset % network_.links_per_domain()] +=
          use.weight * weight;
  }
  for (const topology::Leg& leg : route.legs) add_leg(leg, weight);
}

void Traffic::add_inside(int domain, std::span<const LinkUse> uses, double weight) {
  std::vector<double>& loads = loads_in(domain);
  for (const LinkUse& use : uses) loads[use.link] += use.weight * weight;
}

void Traffic::add_leg(const topology::Leg& leg, double weight) {
  fabric().add(leg.from, leg.to, leg.weight * weight, std::abs(leg.weight * weight) / connections_);
}

void Traffic::add_lane(int from_domain, int to_domain, const topology::Lane& lane, double weight) {
  add_leg({network_.leaf_of(from_domain, lane.from), network_.leaf_of(to_domain, lane.to), lane.weight},
          weight);
}

void Traffic::add_between(int from_domain, int to_domain, const Crossing& crossing, double weight) {
  add_inside(from_domain, crossing.egress, weight);
  add_inside(to_domain, crossing.ingress, weight);
  for (const topology::Lane& lane : crossing.lanes) add_lane(from_domain, to_domain, lane, weight);
}

std::vector<double> Traffic::count_on_switches(std::span<const int> domains, int nic) const {
  std::vector<double> counts(network_.fabric().switches());
  for (const int domain : domains) ++counts[network_.leaf_of(domain, nic)];
  return counts;
}

void Traffic::add_between_all(std::span<const int> sources, std::span<const int> targets,
                              const Crossing& crossing) {
  const bool same = sources.front() == targets.front();
  for (const int domain : sources)
    add_inside(domain, crossing.egress, static_cast<double>(targets.size() - (same ? 1 : 0)));
  for (const int domain : targets)
    add_inside(domain, crossing.ingress, static_cast<double>(sources.size() - (same ? 1 : 0)));
  for (const topology::Lane& lane : crossing.lanes) {
    fabric().add_all(count_on_switches(sources, lane.from), count_on_switches(targets, lane.to), lane.weight,
                     lane.weight / connections_);
    if (!same) continue;
    for (const int domain : sources) add_lane(domain, domain, lane, -1);
  }
}

void Traffic::add_reduction(std::span<const DeviceId> leaves, double weight) {
  FabricLoad& load = fabric();
  if (leaves.size() > 1) load.add_reduction(leaves, weight, weight / connections_);
}

Traffic::Total Traffic::total() const {
  Total total;
  FabricLoad::Routed routed = fabric_ ? fabric_->route() : FabricLoad::Routed();
  std::size_t most = routed.links.size();
  for (const auto& [domain, loads] : domains_) most += loads.size();
  total.uses.reserve(most);
  if (fabric_) {
    total.switches = routed.hops + 1;
    for (LinkId link = 0; link < std::ssize(routed.links); ++link) {
      if (routed.links[link].bytes > 0) total.uses.push_back({link, routed.links[link].bytes});
    }
    if (network_.fabric().routing() == topology::Routing::Ecmp) total.hashed = std::move(routed.links);
  }
  for (const auto& [domain, loads] : domains_) {
    for (LinkId link = 0; link < std::ssize(loads); ++link) {
      if (loads[link] > 0) total.uses.push_back({network_.global_link(domain, link), loads[link]});
    }
  }
  return total;
}

void add_pairs_inside_islands(const GpuGroup& group, double weight, Traffic& traffic) {
  const std::vector<std::vector<int>> domains = domains_by_kind(group);
  for (std::size_t index = 0; index < domains.size(); ++index) {
    const GpuGroup::Kind& kind = group.kinds()[index];
    std::vector<LinkUse> uses;
    for (const DeviceId from : kind.gpus) {
      for (const DeviceId to : kind.gpus) add_local_path(group.network(), {kind.domain, from}, to, 1, uses);
    }
    merge_repeats(uses);
    for (const int domain : domains[index]) traffic.add_inside(domain, uses, weight);
  }
}

void add_pairs_between_islands(const GpuGroup& group, Partners partners, double weight, Traffic& traffic) {
  const std::vector<std::vector<int>> domains = domains_by_kind(group);
  for (std::size_t source = 0; source < domains.size(); ++source) {
    for (std::size_t target = 0; target < domains.size(); ++target) {
      if (source == target && domains[source].size() == 1) continue;
      traffic.add_between_all(
          domains[source], domains[target],
          crossing_of_kinds(group, group.kinds()[source], group.kinds()[target], partners, weight));
    }
  }
}

}  // namespace gpucast::model
