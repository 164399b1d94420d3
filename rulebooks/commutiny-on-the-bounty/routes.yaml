# Each port lists its three routes clockwise. Port and starboard follow from that order.

# The outer ring
Pitcairn: {x: 12, y: 0, links: [Ducie, Oeno, Tutuila]}
Ducie: {x: 24, y: 3, links: [Rapa, Rurutu, Pitcairn]}
Rapa: {x: 24, y: 13, links: [Tofua, Atiu, Ducie]}
Tofua: {x: 12, y: 16, links: [Rotuma, Niue, Rapa]}
Rotuma: {x: 0, y: 13, links: [Tutuila, Lifuka, Tofua]}
Tutuila: {x: 0, y: 3, links: [Pitcairn, Savaii, Rotuma]}

# The middle ring
Oeno: {x: 12, y: 2, links: [Pitcairn, Tubuai, Upolu]}
Tubuai: {x: 16, y: 4, links: [Rurutu, Tahiti, Oeno]}
Rurutu: {x: 20, y: 5, links: [Ducie, Mangaia, Tubuai]}
Mangaia: {x: 21, y: 8, links: [Atiu, Moorea, Rurutu]}
Atiu: {x: 20, y: 11, links: [Rapa, Aitutaki, Mangaia]}
Aitutaki: {x: 16, y: 12, links: [Niue, Huahine, Atiu]}
Niue: {x: 12, y: 14, links: [Tofua, Nomuka, Aitutaki]}
Nomuka: {x: 8, y: 12, links: [Lifuka, Raiatea, Niue]}
Lifuka: {x: 4, y: 11, links: [Rotuma, Vavau, Nomuka]}
Vavau: {x: 3, y: 8, links: [Savaii, Tahaa, Lifuka]}
Savaii: {x: 4, y: 5, links: [Tutuila, Upolu, Vavau]}
Upolu: {x: 8, y: 4, links: [Oeno, Maupiti, Savaii]}

# The inner ring
Tahiti: {x: 14, y: 6, links: [Tubuai, Moorea, Maupiti]}
Moorea: {x: 16, y: 8, links: [Mangaia, Huahine, Tahiti]}
Huahine: {x: 14, y: 10, links: [Aitutaki, Raiatea, Moorea]}
Raiatea: {x: 10, y: 10, links: [Nomuka, Tahaa, Huahine]}
Tahaa: {x: 8, y: 8, links: [Vavau, Maupiti, Raiatea]}
Maupiti: {x: 10, y: 6, links: [Upolu, Tahiti, Tahaa]}
