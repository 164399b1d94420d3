# The Foreman's piece
Rust: [Anvil, Slag]
Pike: [Anvil]
Spur: [Slag]
Forge: [Rust, Pike, Spur, Dome]
# The Hauler's piece
Rime: [Floe, Sleet]
Drift: [Floe]
Thaw: [Sleet]
Frost: [Rime, Drift, Thaw, Depot]
# The Broker's piece
Haze: [Fume, Plume]
Flare: [Fume]
Wisp: [Plume]
Vent: [Haze, Flare, Wisp, Dock]
# The Senator's piece
Glint: [Prism, Shard]
Facet: [Prism]
Geode: [Shard]
Spire: [Glint, Facet, Geode, Mast]
# The Surveyor's piece
Abyss: [Azure, Slate]
Gulch: [Azure]
Seam: [Slate]
Lode: [Abyss, Gulch, Seam, Yard]
# The central ring
Dome: [Depot]
Depot: [Dock]
Dock: [Mast]
Mast: [Yard]
Yard: [Dome]
