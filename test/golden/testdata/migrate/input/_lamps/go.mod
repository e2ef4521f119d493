module example.com/lamps
