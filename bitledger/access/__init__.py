"""Who may come in: pairing codes, paired devices, and the gate that checks them."""
