specialists:
  garden:
    description: Lawns, hedges and compost
    knowledge: garden
    links: https://wiki.example.com/garden/
