`define BUS 32
