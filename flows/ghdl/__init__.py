"""VHDL: GHDL elaborates it, and its netlist is written as Verilog for the rest of the flow."""
